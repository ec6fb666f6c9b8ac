package dev.waybill.planner.statement;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Option;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A list of named options, each of them known and given once. */
final class WithClause {
  private final String owner;
  private final Map<String, Option> given = new LinkedHashMap<>();

  WithClause(String owner, List<Option> options, List<String> known) {
    this.owner = owner;
    for (Option option : options) {
      if (!known.contains(option.name())) {
        throw unknown(owner, option, known);
      }
      if (given.put(option.name(), option) != null) {
        throw Errors.invalidArgument(option.span(), option.name() + " is given twice");
      }
    }
  }

  /** Shows only the first word, since the rest may be a secret. */
  static StatementException unknown(String owner, Option option, List<String> known) {
    String word = option.name().split(" ", 2)[0];
    return Errors.suggest(
        Errors.unsupported(
                option.span(), word.isEmpty() ? "an option with no name" : "the option " + word)
            .withHint(owner + " takes " + String.join(", ", known)),
        option.name(),
        known);
  }

  /** The value of each option that is not a list, by its name. */
  Map<String, String> values() {
    Map<String, String> values = new HashMap<>();
    given.forEach(
        (name, option) -> {
          if (option.children().isEmpty()) {
            values.put(name, text(name).orElseThrow());
          }
        });
    return values;
  }

  List<Option> list(String name) {
    Option option = given.get(name);
    if (option != null && option.children().isEmpty()) {
      throw invalid(name, name + " takes a list in parentheses");
    }
    return option == null ? List.of() : option.children();
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(given.get(name))
        .map(
            option -> {
              if (option.value() == null) {
                throw Errors.invalidArgument(option.span(), name + " needs a value");
              }
              return option.value().text();
            });
  }

  String required(String name) {
    return text(name)
        .orElseThrow(
            () -> new StatementException(ErrorCode.INVALID_ARGUMENT, owner + " needs " + name));
  }

  /** One of some words, spelt as it is here. */
  Optional<String> choice(String name, String... allowed) {
    return text(name)
        .map(
            value ->
                Stream.of(allowed)
                    .filter(value::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            Errors.unsupported(option(name).span(), name + " = " + value)
                                .withHint("it takes " + String.join(" or ", allowed))));
  }

  /** Fails if the option is given and does not match. */
  void require(String name, String pattern, String wanted) {
    if (text(name).filter(value -> !value.matches(pattern)).isPresent()) {
      throw invalid(name, name + " takes " + wanted);
    }
  }

  Option option(String name) {
    return requireNonNull(given.get(name));
  }

  StatementException invalid(String name, String message) {
    return Errors.invalidArgument(option(name).span(), message);
  }
}
