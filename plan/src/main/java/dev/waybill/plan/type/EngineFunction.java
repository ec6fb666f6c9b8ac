package dev.waybill.plan.type;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function that a plan's SQL calls, and that a runner installs in the engine first. */
public sealed interface EngineFunction {
  /** Starts with {@code waybill_}. */
  String name();

  /** A function written in DuckDB's SQL. */
  record Macro(String name, List<String> parameters, String body) implements EngineFunction {
    public String definition() {
      return "CREATE OR REPLACE MACRO %s(%s) AS %s"
          .formatted(name, String.join(", ", parameters), body);
    }
  }

  /**
   * A deterministic function written in Java. It is NULL, uncalled, where an argument is NULL, and
   * may itself return null. Types are DuckDB's names: BOOLEAN, INTEGER, BIGINT, DOUBLE or VARCHAR.
   */
  record Scalar(String name, List<String> parameterTypes, String returnType, Body body)
      implements EngineFunction {}

  /** Computes one row, from Boolean, Integer, Long, Double and String arguments. */
  interface Body {
    @Nullable Object apply(Object[] arguments);
  }

  /** A set of functions, found through {@link ServiceLoader}. */
  interface Library {
    List<EngineFunction> functions();
  }

  /** A {@link Scalar} that makes one text of so many. */
  static EngineFunction ofTexts(String name, int arity, Function<String[], @Nullable String> body) {
    return new Scalar(
        name,
        Collections.nCopies(arity, "VARCHAR"),
        "VARCHAR",
        arguments -> body.apply(Arrays.copyOf(arguments, arity, String[].class)));
  }

  /**
   * The libraries' functions that some SQL calls, each after those that it calls itself. Keys and
   * hashes call some too, so a runner asks this of each whole statement.
   */
  static Set<EngineFunction> calledBy(String sql) {
    // Most statements call none, and need not load the libraries.
    return sql.contains("waybill_") ? Libraries.calledBy(sql) : Set.of();
  }

  default String call(String... arguments) {
    return name() + "(" + String.join(", ", arguments) + ")";
  }
}
