package dev.waybill.exec;

import static dev.waybill.exec.Fixture.gather;
import static dev.waybill.exec.Fixture.move;
import static dev.waybill.plan.op.Move.Kind.SHUFFLE_MOVE;
import static dev.waybill.plan.op.Move.Kind.TRIM_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.Bucket;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Values;
import java.net.ConnectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest extends WithFixture {
  @TempDir Path scratch;

  private Runner on(Cluster cluster) {
    return new ClusterRunner(fixture.database, cluster, OptionalInt.of(3));
  }

  private Operator shuffled(Values numbers, List<Column> keys) {
    return gather(move(move(numbers, TRIM_MOVE, List.of()), SHUFFLE_MOVE, keys));
  }

  @Test
  void rowsThatComeOutTheSameAreJustComputedAgain() {
    try (ForgetfulCluster cluster = new ForgetfulCluster(scratch, 100)) {
      Values numbers = fixture.numbers(50);
      Job job = fixture.job(shuffled(numbers, numbers.columns()));

      assertThat(Fixture.rows(on(cluster), job)).hasSize(50).doesNotHaveDuplicates();
      assertThat(cluster.statements).isEqualTo(1);
    }
  }

  @Test
  void losingRowsThatWereDealtInTurnStartsTheStatementAgain() {
    try (ForgetfulCluster cluster = new ForgetfulCluster(scratch, 2)) {
      Job job = fixture.job(shuffled(fixture.numbers(50), List.of()));

      assertThat(Fixture.rows(on(cluster), job)).hasSize(50).doesNotHaveDuplicates();
      assertThat(cluster.statements).isEqualTo(3);
    }
  }

  @Test
  void aStatementThatKeepsLosingThemFails() {
    try (ForgetfulCluster cluster = new ForgetfulCluster(scratch, 100)) {
      Job job = fixture.job(shuffled(fixture.numbers(50), List.of()));

      assertFails(ErrorCode.REMOTE, () -> Fixture.rows(on(cluster), job));
    }
  }

  @Test
  void aTaskThatCannotFetchItsRowsLeavesNoFolder() {
    try (ForgetfulCluster cluster = new ForgetfulCluster(scratch, 0)) {
      cluster.cutOff = true;
      Job job = fixture.job(shuffled(fixture.numbers(50), List.of()));
      assertThatThrownBy(() -> on(cluster).query(job)).isInstanceOf(ConnectException.class);
      assertThat(scratch).isDirectoryNotContaining("glob:**/waybill-moved-*");
    }
  }

  @Test
  void aTaskThatRunsTwiceWritesItsRowsOnceInTheBucketsOfTheWholeWrite() {
    try (ForgetfulCluster cluster = new ForgetfulCluster(scratch, 0)) {
      Fixture.Stored table =
          fixture.store(on(cluster), fixture.numbers(600), List.of(0), fixture.target(100));

      assertThat(table.files())
          .extracting(DataFile::bucket)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 6).mapToObj(index -> new Bucket(index, 6)).toList());
      assertThat(Fixture.rows(fixture.local(), fixture.job(gather(table.scan()))))
          .hasSize(600)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void slicesHaveEachRowOnce() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<DataFile> files =
          random
              .ints(random.nextInt(12), 1, 1 + (1 << random.nextInt(1, 10)))
              .mapToObj(rows -> new DataFile("", rows, 0, Bucket.WHOLE, Map.of()))
              .toList();
      int tasks = random.nextInt(1, 13);

      List<Slicing.Slice> slices =
          Slicing.cut(files, IntStream.range(0, files.size()).boxed().toList(), tasks);

      assertThat(slices).hasSize(tasks);
      for (int i = 0; i < files.size(); i++) {
        int file = i;
        long next = 0;
        for (Slicing.Slice slice : slices.stream().filter(s -> s.files().contains(file)).toList()) {
          assertThat(slice.from()).isEqualTo(next);
          next = slice.to();
        }
        assertThat(next).isGreaterThanOrEqualTo(files.get(file).rows());
      }
    }
  }

  @Test
  void reservedIdentitiesComeBackAsTheyWereGiven() {
    long[] values = {5, 10, 15, 100, -3, -6, -9, Long.MAX_VALUE, Long.MIN_VALUE};

    assertThat(Reserved.from(count -> values, values.length).open().next(values.length))
        .isEqualTo(values);
  }
}
