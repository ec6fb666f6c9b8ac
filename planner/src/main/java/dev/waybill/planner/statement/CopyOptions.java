package dev.waybill.planner.statement;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.file.FileFormat.Csv;
import dev.waybill.plan.file.Rejects;
import dev.waybill.plan.file.SourceFile;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Node;
import dev.waybill.sql.tree.Option;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The WITH clause of a load. No message shows the value of an option that is not supported. */
final class CopyOptions {
  private static final List<String> CSV_ONLY =
      List.of(
          "FIELDTERMINATOR",
          "ROWTERMINATOR",
          "FIELDQUOTE",
          "FIRSTROW",
          "ENCODING",
          "DECIMALSEPARATOR",
          "ERRORFILE",
          "ERRORFILE_CREDENTIAL");
  private static final List<String> SUPPORTED =
      Stream.concat(
              Stream.of(
                  "FILE_TYPE",
                  "COMPRESSION",
                  "DATEFORMAT",
                  "IDENTITY_INSERT",
                  "MAXERRORS",
                  "CREDENTIAL"),
              CSV_ONLY.stream())
          .toList();

  /** Options that are accepted with the value that they have by default. */
  private static final Map<String, String> ONLY_AS = Map.of("AUTO_CREATE_TABLE", "OFF");

  private static final String S3_KEY = "S3 Access Key";

  private final Map<String, Option> given = new LinkedHashMap<>();

  CopyOptions(List<Option> options) {
    for (Option option : options) {
      String name = option.name();
      String only = ONLY_AS.get(name);
      if (only != null && !text(option).equalsIgnoreCase(only)) {
        throw Errors.unsupported(option.span(), name + " other than " + only);
      }
      if (only == null && !SUPPORTED.contains(name)) {
        throw WithClause.unknown("COPY INTO", option, SUPPORTED);
      }
      if (given.put(name, option) != null) {
        throw Errors.invalidArgument(option.span(), name + " is given twice");
      }
    }
  }

  boolean has(String name) {
    return given.containsKey(name);
  }

  /** Fails if an option is given that this statement cannot take. */
  void refuse(String name, String advice) {
    Option option = given.get(name);
    if (option != null) {
      throw Errors.invalidArgument(option.span(), name + " cannot be given here").withHint(advice);
    }
  }

  Optional<DateOrder> dateOrder() {
    return choice(
            "DATEFORMAT", Stream.of(DateOrder.values()).map(DateOrder::name).toArray(String[]::new))
        .map(DateOrder::valueOf);
  }

  /** Whether an IDENTITY column takes its field's values, and not generated ones. */
  boolean identityInsert() {
    return choice("IDENTITY_INSERT", "ON", "OFF").orElse("OFF").equals("ON");
  }

  /** Finds and pins the files, signing with CREDENTIAL where they are in S3. */
  List<SourceFile> files(Locations locations, List<Expression.Literal> written) {
    Option credential = given.get("CREDENTIAL");
    // A folder that stands in for other storage has no use for that storage's credential.
    if (credential != null && written.stream().anyMatch(location -> isS3(location.text()))) {
      String[] key = part(credential, "SECRET").split(":", 2);
      if (!part(credential, "IDENTITY").equalsIgnoreCase(S3_KEY)
          || key.length < 2
          || !key[0].matches("\\p{Graph}+")
          || key[1].isBlank()) {
        throw Errors.invalidArgument(credential.span(), "this is not a credential for S3")
            .withHint(
                "give the identity '"
                    + S3_KEY
                    + "', and the key's id and secret with a colon between");
      }
      locations.signWith(key[0], key[1]);
    }
    return SourceFiles.find(locations, written);
  }

  private static boolean isS3(String location) {
    return location.regionMatches(true, 0, "s3://", 0, 5);
  }

  private static String part(Option credential, String name) {
    return credential.children().stream()
        .filter(part -> part.name().equals(name))
        .map(CopyOptions::text)
        .findFirst()
        .orElse("");
  }

  /** MAXERRORS and ERRORFILE, for a load whose first location is {@code source}. */
  Rejects rejects(Locations locations, Expression.Literal source) {
    Option most = given.get("MAXERRORS");
    if (most != null && !text(most).matches("\\d{1,18}")) {
      throw Errors.invalidArgument(most.span(), "MAXERRORS takes a whole number from 0");
    }
    Optional<String> folder =
        Optional.ofNullable(given.get("ERRORFILE"))
            .map(
                option ->
                    Errors.at(
                        option.span(), () -> locations.errorFolder(text(option), source.text())));
    Option credential = given.get("ERRORFILE_CREDENTIAL");
    if (credential != null && folder.filter(CopyOptions::isS3).isPresent()) {
      throw Errors.unsupported(credential.span(), "ERRORFILE_CREDENTIAL for S3")
          .withHint("the error files are written with the key that reads the source");
    }
    return new Rejects(most == null ? 0 : Long.parseLong(text(most)), folder);
  }

  FileFormat format() {
    return choice("FILE_TYPE", "CSV", "PARQUET").orElse("CSV").equals("CSV") ? csv() : parquet();
  }

  private FileFormat parquet() {
    for (Option option : given.values()) {
      if (CSV_ONLY.contains(option.name())) {
        throw Errors.invalidArgument(
            option.span(), option.name() + " applies only to FILE_TYPE = 'CSV'");
      }
    }
    // A Parquet file names its own codec.
    var unused = choice("COMPRESSION", "GZIP", "SNAPPY", "NONE");
    return new FileFormat.Parquet();
  }

  Csv csv() {
    try {
      return new Csv(
          characters("FIELDTERMINATOR").orElse(Csv.DEFAULT.fieldTerminator()),
          characters("ROWTERMINATOR")
              .orElse(Csv.DEFAULT.rowTerminator())
              .replaceFirst("\r\n?\\z", "\n"),
          characters("FIELDQUOTE").orElse(Csv.DEFAULT.quote()),
          firstRow(),
          choice("ENCODING", "UTF8", "UTF16")
              .map(Csv.Encoding::valueOf)
              .orElse(Csv.DEFAULT.encoding()),
          choice("COMPRESSION", "GZIP", "NONE")
              .map(Csv.Compression::valueOf)
              .orElse(Csv.DEFAULT.compression()),
          characters("DECIMALSEPARATOR").orElse(Csv.DEFAULT.decimalSeparator()));
    } catch (IllegalArgumentException e) {
      throw new StatementException(ErrorCode.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
    }
  }

  private OptionalInt firstRow() {
    Option option = given.get("FIRSTROW");
    if (option == null) {
      return OptionalInt.empty();
    }
    if (!text(option).matches("0*[1-9]\\d{0,8}")) {
      throw Errors.invalidArgument(
          option.span(), "FIRSTROW takes a whole number from 1, of at most 9 digits");
    }
    return OptionalInt.of(Integer.parseInt(text(option)));
  }

  private Optional<String> choice(String name, String... allowed) {
    Option option = given.get(name);
    if (option == null) {
      return Optional.empty();
    }
    String value = text(option).toUpperCase(Locale.ROOT).replace("-", "");
    if (!List.of(allowed).contains(value)) {
      throw Errors.unsupported(option.span(), name + " = '" + text(option) + "'")
          .withHint("it takes '" + String.join("', '", allowed) + "'");
    }
    return Optional.of(value);
  }

  /** Text that may be written in hexadecimal, or with the escapes of a tab and a line ending. */
  private Optional<String> characters(String name) {
    Option option = given.get(name);
    return option == null ? Optional.empty() : Optional.of(characters(name, text(option), option));
  }

  static String characters(String name, String text, Node where) {
    if (!text.regionMatches(true, 0, "0x", 0, 2)) {
      return text.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r");
    }
    try {
      byte[] bytes = HexFormat.of().parseHex(text.replaceAll("0[xX]", ""));
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw Errors.invalidArgument(
          where.span(), name + " in hexadecimal takes the bytes of UTF-8 text, such as '0x7C'");
    }
  }

  private static String text(Option option) {
    if (option.value() == null) {
      throw Errors.invalidArgument(option.span(), option.name() + " needs a value");
    }
    return option.value().text();
  }
}
