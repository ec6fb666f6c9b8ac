package dev.waybill.cli;

import dev.waybill.explain.Format;
import dev.waybill.plan.wire.NodeTable;
import java.util.stream.Stream;

/** The values of {@code --format} that write a plan itself, and not its description. */
enum PlanForm {
  PROTO,
  PROTO_JSON;

  static final class OrFormat extends Choices<Enum<?>> {
    OrFormat() {
      super(
          "--format",
          Stream.<Enum<?>>concat(Stream.of(Format.values()), Stream.of(values())).toList());
    }
  }

  /** One of these, or a {@link Format}. */
  static Enum<?> orFormat(String word, Streams streams) {
    Enum<?> chosen = new OrFormat().of(word);
    if (chosen.equals(PROTO) && streams.terminals().contains("1")) {
      throw new UsageException(
          "--format proto is binary: redirect it to a file, or use proto-json");
    }
    return chosen;
  }

  void write(byte[] plan, Streams streams) {
    switch (this) {
      case PROTO -> streams.write(() -> streams.binaryOut().write(plan));
      case PROTO_JSON -> streams.println(NodeTable.toJson(plan));
    }
  }
}
