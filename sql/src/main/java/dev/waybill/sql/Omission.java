package dev.waybill.sql;

import dev.waybill.sql.tree.Span;

/**
 * Something in a project's files that is left out of its objects.
 *
 * @param what the words that it begins with, and never a value, which may be a secret
 */
public record Omission(String what, Reason reason, Span span) {
  /** Why it is left out. */
  public enum Reason {
    AZURE("only Azure has a use for it"),
    PRINCIPALS("users and permissions stand outside commits"),
    MASKS("Waybill does not mask data"),
    NO_DEFINITION("it defines nothing");

    private final String words;

    Reason(String words) {
      this.words = words;
    }

    @Override
    public String toString() {
      return words;
    }
  }
}
