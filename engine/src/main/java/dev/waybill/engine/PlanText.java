package dev.waybill.engine;

import static java.util.stream.Collectors.joining;

import dev.waybill.document.Engines;
import dev.waybill.document.PlanDocument;
import dev.waybill.explain.Figures;
import dev.waybill.explain.Format;
import dev.waybill.explain.Palette;
import dev.waybill.explain.Printable;
import dev.waybill.explain.Steps;
import dev.waybill.explain.diff.PlanDiff;
import dev.waybill.explain.picture.Picture;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.util.List;
import java.util.function.Function;

/** Plans as text, made on a stack that has room for the deepest of them. */
public final class PlanText {
  private PlanText() {}

  /** Any engine's plans, one after another or in one picture. */
  public static String render(List<PlanDocument> plans, Format format, Palette palette) {
    for (PlanDocument plan : plans) {
      if (format == Format.XML && !(plan.engine().equals(Engines.WAYBILL) && Steps.in(plan))) {
        throw new StatementException(
                ErrorCode.UNSUPPORTED,
                "this plan from " + plan.engine() + " cannot be written as Synapse's XML")
            .withHint("use --format tree, rows, json, svg or html");
      }
    }
    return DeepThread.call(
        () ->
            switch (format) {
              case HTML -> Picture.html(plans.stream().map(Picture::of).toList());
              case SVG -> format.render(PlanDocument.together(plans));
              case TREE ->
                  plans.stream()
                      .map(
                          plan ->
                              (plans.size() > 1 && !plan.statement().isEmpty()
                                      ? title(plan, palette) + "\n"
                                      : "")
                                  + format.render(plan, palette))
                      .collect(joining("\n\n"));
              default -> plans.stream().map(format::render).collect(joining("\n"));
            });
  }

  /** The start of a plan's statement, to tell it from the others. */
  public static String title(PlanDocument plan, Palette palette) {
    return palette.accent("-- " + Printable.line(Figures.start(plan.statement())));
  }

  /** How two plans differ, in whatever form a function gives that. */
  public static <T> T compare(PlanDocument before, PlanDocument after, Function<PlanDiff, T> form) {
    return DeepThread.call(() -> form.apply(new PlanDiff(before, after)));
  }
}
