package dev.waybill.sql.tree;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hides the secrets in a script. It works on the bare text, comments included, because a statement
 * that does not parse is shown too. Every character keeps its offset.
 */
public final class Secrets {
  /**
   * Finds what may be a secret, in text that is better forgotten than kept. It goes by words, since
   * a mistyped statement holds its secret too. The workbench reads it as JavaScript's, and so it
   * keeps to the syntax that both languages have.
   */
  public static final Pattern MENTION =
      Pattern.compile(
          String.join(
              "|",
              "credential|secret|passw|pwd|token|(access|account)_?key|(sig|signature)=",
              "://[^\\r\\n']{0,2000}[@?]",
              "\\b(create|alter)\\s+login\\b|\\blogin\\s+\\S{1,200}\\s+with\\b",
              "\\bremote\\s+table\\b|\\bat[\\s(]+N?['\"\u2018\u201C]",
              "\\bidentity[\\]\"]?\\s*([=:]|N?')"),
          Pattern.CASE_INSENSITIVE);

  private static final String GAP = "(?:\\s++|/\\*.{0,1000}?\\*/|--[^\\r\\n]*+)*+";

  /** A string, of which the closing quote may be missing. */
  private static final String QUOTED =
      "N?(?:'[^']*+'?)++|(?:\"[^\"]*+\"?)++|[\u2018\u201C][^\u2019\u201D]*+|\\[[^]]*+]?";

  private static final Pattern NAMED =
      Pattern.compile(
          "(?is)\\b(?:SECRET|IDENTITY|(?:OLD_)?PASSWORD|PWD)\\b[]\"]?%s(?:[=:]++%s((?:%s)[^\\s,);]*+|[^\\s,)]++)|(?=N?')(%s))"
              .formatted(GAP, GAP, QUOTED, QUOTED));

  /** A login's password, however the word before it is spelt. */
  private static final Pattern LOGIN =
      Pattern.compile(
          "(?is)\\bLOGIN\\b%1$s(?:\\[[^]]{0,200}+]|\\S{1,200}+)%1$sWITH\\b%1$s\\w*+%1$s=?%1$s(%2$s)"
              .formatted(GAP, QUOTED));

  /** Whatever a credential's options are called, their values are not shown. */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?is)CREDENTIAL\\b%s(?:=|(?=\\())%s((?:%s|[^);])*+)".formatted(GAP, GAP, QUOTED));

  private static final Pattern VALUE =
      Pattern.compile("(?is)(%s)|=\\s*+(?!N?')([\\w+/][^\\s,)]*+)".formatted(QUOTED));

  /** A URL's password, and its query, where a shared access signature goes. */
  private static final Pattern URL =
      Pattern.compile(
          "://(?:[^\\s/:@']*+:([^\\s@']{0,1000}+)@)?[^\\r\\n?']{0,2000}+(?:\\?([^\\r\\n']*+))?");

  /** A remote table's whole connection string, and what follows if a stray quote ends it early. */
  private static final Pattern CONNECTION =
      Pattern.compile(
          "(?is)\\bAT\\b%s\\(?%s(?=N?['\"\u2018\u201C])((?:%s)(?:(?!\\s*+\\)\\s*+(?:WITH\\b|AS\\b|--|\\z))[^\\r\\n])*+)"
              .formatted(GAP, GAP, QUOTED));

  private Secrets() {}

  /** The text with stars in place of its secrets. */
  public static String mask(String text) {
    char[] masked = text.toCharArray();
    hide(NAMED.matcher(text), masked);
    hide(LOGIN.matcher(text), masked);
    hide(URL.matcher(text), masked);
    hide(CONNECTION.matcher(text), masked);
    Matcher credential = CREDENTIAL.matcher(text);
    while (credential.find()) {
      hide(VALUE.matcher(text).region(credential.start(1), credential.end(1)), masked);
    }
    return new String(masked);
  }

  /** Stars every group of every match, but for its outer quotes and its line breaks. */
  private static void hide(Matcher matcher, char[] text) {
    while (matcher.find()) {
      for (int group = 1; group <= matcher.groupCount(); group++) {
        int first = matcher.start(group);
        int last = matcher.end(group) - 1;
        for (int at = first; at <= last; at++) {
          boolean quote = text[at] == '\'' && (at == first || at == last);
          if (!quote && text[at] != '\n' && text[at] != '\r') {
            text[at] = '*';
          }
        }
      }
    }
  }
}
