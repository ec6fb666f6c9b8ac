package dev.waybill.cli;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.Session;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill sample}. */
@Command(
    name = "sample",
    description = "Create and fill sample tables in dbo.",
    sortOptions = false,
    customSynopsis = "waybill sample tpch|tpcds --scale N [OPTIONS]")
final class SampleCommand implements Subcommand {

  static final class DataSets extends Choices<Sample.DataSet> {
    DataSets() {
      super("sample", List.of(Sample.DataSet.values()));
    }
  }

  static final class Layouts extends Choices<Sample.Layout> {
    Layouts() {
      super("--layout", List.of(Sample.Layout.values()));
    }
  }

  @Mixin WarehouseOptions warehouse = new WarehouseOptions();

  @Mixin CollationOption collation = new CollationOption();

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = DataSets.class,
      description = "The data set: tpch or tpcds.")
  String name = "";

  @Option(
      names = "--scale",
      paramLabel = "N",
      required = true,
      order = 1,
      description = "About how many gigabytes of text, from 0.001.")
  double scale;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      completionCandidates = Layouts.class,
      order = 2,
      description = "hashed (default), round-robin or replicated.")
  String layout = "hashed";

  @Override
  public int run(Streams streams) {
    Sample sample = sample();
    return warehouse.inSession(
        streams,
        List.of(),
        Optional.empty(),
        Session.Options.DEFAULT,
        session -> {
          sample.load(session, streams::notice);
          return Main.DONE;
        });
  }

  private Sample sample() {
    try {
      return new Sample(
          new DataSets().of(name), scale, new Layouts().of(layout), collation.value());
    } catch (IllegalArgumentException e) {
      throw new UsageException(requireNonNull(e.getMessage()));
    }
  }
}
