package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.ManualPage.Block;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles blocks of Java outside Waybill's packages, each as the body of a method. */
final class JavaExamples {
  /** The imports and variables that an example may take for granted. */
  private static final String AROUND =
      """
      import dev.waybill.document.PlanDocument;
      import dev.waybill.engine.*;
      import dev.waybill.engine.project.*;
      import dev.waybill.explain.*;
      import dev.waybill.explain.picture.*;
      import dev.waybill.plan.op.Topology;
      import dev.waybill.plan.type.SqlType;
      import dev.waybill.server.Server;
      import dev.waybill.server.ServerOptions;
      import dev.waybill.sql.Script;
      import dev.waybill.storage.StorageOptions;
      import java.nio.file.*;
      import java.sql.Connection;
      import java.sql.DriverManager;
      import java.time.*;
      import java.util.*;

      class Example%d {
        Warehouse warehouse;
        Session session;
        Result.Done done;
        PlanDocument document;
        Iterable<List<Object>> rows;
        Path path;
        String url;

        void run() throws Exception {
          %s;
        }
      }
      """;

  private JavaExamples() {}

  static List<String> errors(List<Block> blocks, Path classes) throws IOException {
    Map<JavaFileObject, Block> sources = new HashMap<>();
    blocks.forEach(block -> sources.put(source(sources.size(), block), block));
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", "" + classes);
    try (StandardJavaFileManager files = javac.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
      var unused = javac.getTask(null, files, found, options, null, sources.keySet()).call();
    }
    return found.getDiagnostics().stream()
        .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> sources.get(error.getSource()) + ": " + error.getMessage(Locale.ROOT))
        .toList();
  }

  private static JavaFileObject source(int number, Block block) {
    URI name = URI.create("string:///Example" + number + ".java");
    return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return AROUND.formatted(number, block.text());
      }
    };
  }
}
