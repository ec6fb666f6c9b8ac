package dev.waybill.plan.type;

/**
 * What is certain of every string in a column, from having read them all. Never a statistic. It
 * spares the engine from folding text that has nothing to fold, and changes no key.
 *
 * @param trimmed none ends in a space
 * @param ascii all are ASCII
 * @param noUpper none has a letter in upper case
 * @param noLower none has one in lower case
 */
public record Spelling(boolean trimmed, boolean ascii, boolean noUpper, boolean noLower) {
  public static final Spelling UNKNOWN = new Spelling(false, false, false, false);

  /** That of no strings at all. */
  public static final Spelling NONE = new Spelling(true, true, true, true);

  public static Spelling of(String text) {
    return new Spelling(
        !text.endsWith(" "),
        text.chars().allMatch(c -> c < 0x80),
        text.chars().noneMatch(Character::isUpperCase),
        text.chars().noneMatch(Character::isLowerCase));
  }

  /** That of these strings and some others together. */
  public Spelling with(Spelling other) {
    return new Spelling(
        trimmed && other.trimmed,
        ascii && other.ascii,
        noUpper && other.noUpper,
        noLower && other.noLower);
  }

  /** As {@link Collation#fold}. */
  public String fold(Collation collation, String sql) {
    if (!ascii) {
      return collation.fold(sql);
    }
    return noUpper ? sql : Folding.ascii(collation, sql);
  }

  /** As {@link SqlType#equalityKey}. */
  public String equalityKey(SqlType type, String sql) {
    return isPlain(type) ? fold(type.collation(), sql) : type.equalityKey(sql);
  }

  /** SQL that is equal just where the equality key is, among these strings alone. */
  public String groupKey(SqlType type, String sql) {
    return isPlain(type) && noLower ? sql : equalityKey(type, sql);
  }

  /** As {@link SqlType#sortKey}. */
  public String sortKey(SqlType type, String sql) {
    return isPlain(type)
        ? StringForm.ordering(type.collation(), equalityKey(type, sql))
        : type.sortKey(sql);
  }

  private boolean isPlain(SqlType type) {
    return type.isString() && trimmed && (ascii || type.collation().binary());
  }
}
