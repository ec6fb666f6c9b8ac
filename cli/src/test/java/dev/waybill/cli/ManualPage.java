package dev.waybill.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** The parts of a Markdown file that can go out of date. */
record ManualPage(Path file, Node document) {
  static final Path CHECKOUT = Path.of(System.getProperty("waybill.checkout"));

  /**
   * A fenced block.
   *
   * @param flags the words after its language
   */
  record Block(Path file, int line, String language, List<String> flags, String text) {
    Optional<String> attribute(String name) {
      return flags.stream()
          .filter(flag -> flag.startsWith(name + "="))
          .map(flag -> flag.substring(name.length() + 1))
          .findFirst();
    }

    @Override
    public String toString() {
      return CHECKOUT.relativize(file) + ":" + line;
    }
  }

  static ManualPage read(Path file) {
    Parser parser = Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    try {
      return new ManualPage(file, parser.parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (FencedCodeBlock block : all(FencedCodeBlock.class).toList()) {
      List<String> info = List.of(block.getInfo().split(" +", -1));
      int line = block.getSourceSpans().get(0).getLineIndex() + 1;
      blocks.add(
          new Block(file, line, info.get(0), info.subList(1, info.size()), block.getLiteral()));
    }
    return blocks;
  }

  List<String> codeSpans() {
    return all(Code.class).map(Code::getLiteral).toList();
  }

  /** The targets of links and images, but for those on other sites. */
  List<String> links() {
    return Stream.concat(
            all(Link.class).map(Link::getDestination), all(Image.class).map(Image::getDestination))
        .filter(target -> !target.contains("://"))
        .toList();
  }

  /** The headings, as GitHub spells them in links. */
  List<String> anchors() {
    return all(Heading.class)
        .map(TextContentRenderer.builder().build()::render)
        .map(title -> title.strip().toLowerCase(Locale.ROOT).replace(' ', '-'))
        .map(title -> title.replaceAll("[^\\p{L}\\p{N}_-]", ""))
        .toList();
  }

  private <T extends Node> Stream<T> all(Class<T> type) {
    return preOrder(document).filter(type::isInstance).map(type::cast);
  }

  private static Stream<Node> preOrder(Node node) {
    Stream<Node> children = Stream.iterate(node.getFirstChild(), n -> n != null, Node::getNext);
    return Stream.concat(Stream.of(node), children.flatMap(ManualPage::preOrder));
  }

  @Override
  public String toString() {
    return CHECKOUT.relativize(file).toString();
  }
}
