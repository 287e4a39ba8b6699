package io.teraleaf.e2e.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A test that takes too long for every run. {@code -Dslow=true} adds it. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = "slow", matches = "true")
public @interface Slow {}
