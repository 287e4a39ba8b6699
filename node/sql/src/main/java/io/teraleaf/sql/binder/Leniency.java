package io.teraleaf.sql.binder;

/** Decides on the faults of a definition that are errors only in strict mode. */
interface Leniency {
  Leniency NONE = _ -> false;

  /** Whether the fault may pass, in which case the statement gives this warning. */
  boolean allows(String warning);

  static Leniency of(BindingContext context) {
    if (context.session().sqlMode().isStrict()) {
      return NONE;
    }
    return warning -> {
      context.warn(warning);
      return true;
    };
  }
}
