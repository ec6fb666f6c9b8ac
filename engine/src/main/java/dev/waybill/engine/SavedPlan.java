package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import dev.waybill.document.Engines;
import dev.waybill.document.PlanDocument;
import dev.waybill.explain.Format;
import dev.waybill.explain.Palette;
import dev.waybill.explain.PlanReader;
import dev.waybill.explain.Printable;
import dev.waybill.explain.findings.Findings;
import dev.waybill.explain.read.BadPlanException;
import dev.waybill.explain.read.PlanFile;
import dev.waybill.explain.read.Plans;
import dev.waybill.plan.Plan;
import dev.waybill.plan.describe.PlanDescriber;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.wire.NodeTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * A plan file, which is recognised by its content. {@link Plan#toBytes} writes one, and {@link
 * Session#run} runs one. Every failure is a {@link StatementException}.
 */
public final class SavedPlan {
  private final String name;
  private final byte[] content;

  private SavedPlan(String name, byte[] content) {
    this.name = name;
    this.content = content;
  }

  public static SavedPlan read(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(file.toString(), bytes);
    } catch (IOException e) {
      throw ScriptFile.unreadable(file.toString(), e);
    }
  }

  /** The same for a stream, which is left open. */
  public static SavedPlan read(String name, InputStream bytes) {
    try {
      // One byte more than a plan may have is enough to refuse it.
      return new SavedPlan(name, bytes.readNBytes(NodeTable.MAX_BYTES + 1));
    } catch (IOException e) {
      throw ScriptFile.unreadable(name, e);
    }
  }

  /** The plan, if this is one of Waybill's own. */
  public Plan plan() {
    if (!NodeTable.recognises(content)) {
      String what =
          recognised()
              ? "it only describes a plan, which waybill show can draw"
              : new PlanFile(content).resemblance();
      throw new StatementException(ErrorCode.BAD_PLAN, name + " is not a Waybill plan: " + what)
          .withHint("save one with waybill explain --format proto");
    }
    return DeepThread.call(() -> Plan.fromBytes(content));
  }

  /** The binary form of the {@link #plan}. */
  public byte[] bytes() {
    return DeepThread.call(() -> plan().toBytes());
  }

  /** The {@link #documents} as one. */
  public PlanDocument document() {
    return PlanDocument.together(documents());
  }

  /** The plans of any engine that a {@link PlanReader} reads, one for each statement. */
  public List<PlanDocument> documents() {
    if (content.length > NodeTable.MAX_BYTES) {
      throw new StatementException(
          ErrorCode.LIMIT_EXCEEDED,
          String.format(Locale.ROOT, "%s has more than %,d bytes", name, NodeTable.MAX_BYTES));
    }
    return DeepThread.call(
        () -> {
          try {
            return Plans.read(name, content).stream().map(Findings::addTo).toList();
          } catch (BadPlanException e) {
            StatementException failure =
                new StatementException(ErrorCode.BAD_PLAN, requireNonNull(e.getMessage()), e);
            throw e.hint().isEmpty() ? failure : failure.withHint(e.hint());
          }
        });
  }

  /** Whether it claims to be a plan, even a damaged one. */
  public boolean recognised() {
    return DeepThread.call(() -> Plans.recognises(content));
  }

  /** The {@link #documents} as text. */
  public String render(Format format, Palette palette) {
    return DeepThread.call(
        () -> {
          List<PlanDocument> plans = documents();
          // Synapse's XML holds more than its steps, so it is not written again from them.
          if (format == Format.XML && plans.get(0).engine().equals(Engines.SYNAPSE)) {
            PlanFile file = new PlanFile(content);
            if (file.isXml()) {
              return Printable.block(file.text().strip());
            }
          }
          return PlanText.render(plans, format, palette);
        });
  }

  /** Reads Waybill's own. */
  @AutoService(PlanReader.class)
  public static final class Own implements PlanReader {
    @Override
    public String reads() {
      return "the files of waybill explain --format proto or proto-json";
    }

    @Override
    public boolean recognises(PlanFile file) {
      return NodeTable.recognises(file.bytes());
    }

    @Override
    public List<PlanDocument> read(PlanFile file) {
      return List.of(PlanDescriber.describe(Plan.fromBytes(file.bytes())));
    }
  }
}
