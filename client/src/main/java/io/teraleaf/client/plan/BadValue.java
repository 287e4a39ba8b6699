package io.teraleaf.client.plan;

/** A cell that its column cannot take. A file may have many, so there is no stack trace. */
public final class BadValue extends Exception {
  BadValue(String message) {
    super(message, null, false, false);
  }
}
