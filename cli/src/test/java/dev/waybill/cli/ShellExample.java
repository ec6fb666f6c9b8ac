package dev.waybill.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a shell, with the output that is shown for it.
 *
 * @param commands the words of each command that it pipes or chains
 */
record ShellExample(List<List<String>> commands, String output) {
  private static final Pattern WORD =
      Pattern.compile("(?: |\\\\\n|#.*)*+((?:'[^']*'|\"[^\"]*\"|[^\\s'\"])++|\n)");
  private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");

  /** The lines of a script. */
  static List<ShellExample> ofScript(String text) {
    List<ShellExample> lines = new ArrayList<>();
    Matcher words = WORD.matcher(text);
    while (words.regionStart() < text.length()) {
      lines.add(new ShellExample(line(words), ""));
    }
    return lines.stream().filter(line -> !line.commands.isEmpty()).toList();
  }

  /** The lines of a transcript, in which each follows a {@code $} and is followed by its output. */
  static List<ShellExample> ofTranscript(String text) {
    List<ShellExample> lines = new ArrayList<>();
    for (String entry : text.substring("$ ".length()).split("(?m)^\\$ ", -1)) {
      Matcher words = WORD.matcher(entry);
      List<List<String>> commands = line(words);
      lines.add(new ShellExample(commands, entry.substring(words.regionStart()).stripTrailing()));
    }
    return lines;
  }

  private static List<List<String>> line(Matcher words) {
    List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
    while (true) {
      if (!words.lookingAt()) {
        throw new IllegalArgumentException("a quote is never closed");
      }
      String word = words.group(1);
      words.region(words.end(), words.regionEnd());
      switch (word) {
        case "\n" -> {
          return commands.stream().filter(command -> !command.isEmpty()).toList();
        }
        case "|", "&&" -> commands.add(new ArrayList<>());
        default -> commands.get(commands.size() - 1).add(QUOTED.matcher(word).replaceAll("$1$2"));
      }
    }
  }
}
