package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import dev.waybill.plan.type.EngineFunction;
import java.util.List;

/** American Soundex, of the letters that begin a text. */
@AutoService(EngineFunction.Library.class)
public final class Soundex implements EngineFunction.Library {
  /** From A to Z. A vowel is 0, and parts two equal digits; H and W are dashes, and do not. */
  private static final String DIGITS = "0123012-02245501262301-202";

  static final EngineFunction CODE =
      EngineFunction.ofTexts("waybill_soundex", 1, texts -> code(texts[0]));

  @Override
  public List<EngineFunction> functions() {
    return List.of(CODE);
  }

  private static String code(String text) {
    char[] code = "0000".toCharArray();
    int filled = 0;
    char last = '0';
    for (int i = 0; i < text.length() && filled < code.length; i++) {
      char letter = Character.toUpperCase(text.charAt(i));
      if (letter < 'A' || letter > 'Z') {
        break;
      }
      char digit = DIGITS.charAt(letter - 'A');
      if (i == 0 || (digit > '0' && digit != last)) {
        code[filled++] = i == 0 ? letter : digit;
      }
      last = digit == '-' ? last : digit;
    }
    return new String(code);
  }
}
