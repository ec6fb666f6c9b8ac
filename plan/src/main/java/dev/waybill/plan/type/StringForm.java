package dev.waybill.plan.type;

/** Character strings. A char or nchar is held without its padding, and so compares untrimmed. */
record StringForm(SqlType type) implements Form {
  @Override
  public String engineType() {
    return "VARCHAR";
  }

  @Override
  public FileType fileType() {
    return FileType.of(FileType.Kind.STRING);
  }

  @Override
  public String hashFamily() {
    return "string " + Folding.general(type.collation(), "x");
  }

  @Override
  public String equalityKey(String sql) {
    if (type.collation().binary()) {
      return type.isFixedLength() ? sql : EngineSql.trimmed(sql);
    }
    return Folding.key(type, sql);
  }

  @Override
  public String constantKey(Object value) {
    return type.collation()
        .foldAscii(trimmed((String) value))
        .map(EngineSql::quote)
        .orElseGet(() -> Form.super.constantKey(value));
  }

  @Override
  public String sortKey(String sql) {
    return ordering(type.collation(), equalityKey(sql));
  }

  /** The sort key that goes with an equality key. */
  static String ordering(Collation collation, String equalityKey) {
    if (collation.binary()) {
      return equalityKey;
    }
    // ICU's key is hexadecimal text. Ours follows it, to part the strings that only ICU ties.
    return EngineSql.let(
        equalityKey,
        key -> "(icu_sort_key(" + key + ", '" + collation.locale() + "') || ' ' || " + key + ")");
  }

  @Override
  public Object parse(String text) {
    if (!type.holdsLength(text.codePointCount(0, text.length()))) {
      throw new IllegalArgumentException("the text is too long for " + type);
    }
    return read(text);
  }

  @Override
  public String engineText(Object value) {
    return type.isFixedLength() ? trimmed((String) value) : (String) value;
  }

  @Override
  public String constant(Object value) {
    return EngineSql.quote(engineText(value));
  }

  private static String trimmed(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  @Override
  public Object read(Object jdbcValue) {
    String text = (String) jdbcValue;
    return type.isFixedLength()
        ? text + " ".repeat(Math.max(0, type.length() - text.codePointCount(0, text.length())))
        : text;
  }
}
