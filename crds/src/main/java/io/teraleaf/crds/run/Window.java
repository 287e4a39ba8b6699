package io.teraleaf.crds.run;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;

/** A part of each day. */
@ValidationRule(value = "self.start != self.end", message = "start and end must differ")
public record Window(
    @JsonPropertyDescription("When it opens, as HH:MM.") @Required @Pattern(TIME) @Size(max = 5)
        String start,
    @JsonPropertyDescription("When it closes, as HH:MM. A time before start is on the next day.")
        @Required
        @Pattern(TIME)
        @Size(max = 5)
        String end) {
  private static final String TIME = "^([01][0-9]|2[0-3]):[0-5][0-9]$";
}
