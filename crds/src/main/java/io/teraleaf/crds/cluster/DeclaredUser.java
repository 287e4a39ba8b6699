package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An account that is to exist, and that may log in from any address. */
public record DeclaredUser(
    @JsonPropertyDescription("The user name: letters, digits and _ . @ -")
        @Required
        @Size(min = 1, max = 32)
        @Pattern("^[-A-Za-z0-9_.@]+$")
        String name,
    @JsonPropertyDescription("The Secret with its password, which follows each change there.")
        @Required
        @Size(min = 1, max = 253)
        @Pattern("^[a-z0-9][-a-z0-9.]*$")
        String secretName,
    @JsonPropertyDescription("The password's key in that Secret.")
        @Default("password")
        @Size(min = 1, max = 253)
        String secretKey,
    @JsonPropertyDescription("Whether it must use TLS, which needs clientTls.") @Default("false")
        boolean requireTls,
    @JsonPropertyDescription("All that it may do. Other privileges are revoked.")
        @Default("[]")
        @Size(max = 64)
        List<Grant> grants) {

  /** Privileges on a table, a database or everything. */
  public record Grant(
      @JsonPropertyDescription("A database's name, without wildcards, or * for all.")
          @Required
          @Size(min = 1, max = 64)
          String database,
      @JsonPropertyDescription("A table or a view. Unset: the whole database.")
          @Size(min = 1, max = 64)
          @Nullable String table,
      @JsonPropertyDescription("As in GRANT, in capitals: SELECT, CREATE VIEW, ALL and so on.")
          @Required
          @Size(min = 1, max = 32)
          List<Privilege> privileges) {

    public static final String ALL_DATABASES = "*";
  }
}
