package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.file.Bucket;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The distributions over which a step runs at one time.
 *
 * @param distributions how many the plan has
 */
record Share(SortedSet<Integer> members, int distributions) {
  static Share all(int distributions) {
    return of(Bucket.WHOLE, distributions);
  }

  /** The distributions that a bucket's rows may be on. */
  static Share of(Bucket bucket, int distributions) {
    return new Share(
        bucket.distributions(distributions).boxed().collect(Collectors.toCollection(TreeSet::new)),
        distributions);
  }

  /** The distributions that both have. */
  Share within(Share other) {
    return new Share(
        members.stream().filter(other::has).collect(Collectors.toCollection(TreeSet::new)),
        distributions);
  }

  boolean isAll() {
    return members.size() == distributions;
  }

  boolean has(int distribution) {
    return members.contains(distribution);
  }

  /**
   * A WHERE clause for the rows whose distribution this SQL gives, or nothing if all are wanted.
   */
  String where(String distribution) {
    return isAll()
        ? ""
        : members.stream()
            .map(String::valueOf)
            .collect(joining(", ", " WHERE " + distribution + " IN (", ")"));
  }
}
