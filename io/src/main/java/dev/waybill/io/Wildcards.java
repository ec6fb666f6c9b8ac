package dev.waybill.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a path stands for, where {@code *} is any part of one name. */
public final class Wildcards {
  private Wildcards() {}

  /**
   * The regular files that match, and those at any depth in folders that match, in order of name. A
   * name that starts with a dot or an underscore, as the markers of other tools do, is taken only
   * where it is spelt out.
   */
  public static List<Path> expand(String pattern) throws IOException {
    String[] parts = pattern.split("/", -1);
    List<Path> matches = List.of(Path.of(pattern.startsWith("/") ? "/" : ""));
    try {
      for (String part : parts) {
        List<Path> next = new ArrayList<>();
        for (Path folder : matches) {
          next.addAll(part.contains("*") ? children(folder, part) : List.of(folder.resolve(part)));
        }
        matches = next;
      }
      List<Path> files = new ArrayList<>();
      for (Path match : matches) {
        addFiles(match, files);
      }
      return files;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static List<Path> children(Path folder, String part) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    Pattern name = pattern(part);
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> name.matcher(child.getFileName().toString()).matches())
          .filter(child -> isMarker(part) || !isMarker(child.getFileName().toString()))
          .sorted()
          .toList();
    }
  }

  /** The earliest place for each piece is as good as any, so no other is tried. */
  private static Pattern pattern(String part) {
    String[] pieces = part.split("\\*+", -1);
    StringBuilder regex = new StringBuilder(Pattern.quote(pieces[0]));
    for (int i = 1; i < pieces.length; i++) {
      String piece = Pattern.quote(pieces[i]);
      regex.append(i < pieces.length - 1 ? "(?>.*?" + piece + ")" : ".*" + piece);
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  private static void addFiles(Path match, List<Path> files) throws IOException {
    if (!Files.exists(match)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(match, FileVisitOption.FOLLOW_LINKS)) {
      tree.filter(Files::isRegularFile)
          .filter(file -> !hasMarker(match.relativize(file)))
          .sorted()
          .forEach(files::add);
    }
  }

  private static boolean hasMarker(Path relative) {
    for (Path name : relative) {
      if (isMarker(name.toString())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMarker(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
