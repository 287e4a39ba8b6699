package io.teraleaf.client.source;

/** A field, and what the way it was written says of it. */
public record Cell(String text, Form form) {
  public enum Form {
    /** Without quotes, and without the spaces around it. */
    BARE,
    QUOTED,
    /** A string of JSON, which has no other way to write a date. */
    STRING,
    /** Text by the file's own schema. */
    TEXT,
    /** Spelled as in SQL. */
    NUMBER,
    JSON,
    /** A byte for each character. */
    BYTES
  }

  boolean isBlank() {
    return text.isEmpty();
  }
}
