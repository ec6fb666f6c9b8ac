package dev.waybill.explain;

/** Makes users' text safe to show: nothing in it can command a terminal or break a document. */
public final class Printable {
  private static final int CONTROL_PICTURES = 0x2400;
  private static final int REPLACEMENT = 0xFFFD;

  private Printable() {}

  /** The text on one line, with a visible sign in place of each control character. */
  public static String line(String text) {
    return replace(text, "");
  }

  /** The same, but keeping its tabs and line breaks. */
  public static String block(String text) {
    return replace(text.replace("\r\n", "\n"), "\t\n");
  }

  private static String replace(String text, String kept) {
    if (isPlain(text)) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints().forEach(c -> safe.appendCodePoint(kept.indexOf(c) >= 0 ? c : sign(c)));
    return safe.toString();
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static int sign(int c) {
    if (c < ' ') {
      return CONTROL_PICTURES + c;
    }
    boolean reordersText = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    boolean noCharacter = Character.getType(c) == Character.SURROGATE || c == 0xFFFE || c == 0xFFFF;
    return Character.isISOControl(c) || reordersText || noCharacter ? REPLACEMENT : c;
  }
}
