package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.app.PortholeApp;
import java.util.function.Function;

/** What every command is given. Guice fills in these fields, and picocli those of the options. */
abstract class Subcommand {
    @Inject
    Invocation invocation;

    @Inject
    Terminal terminal;

    @Inject
    Printer printer;

    final Answer callWithProgress(Function<PortholeApp, Answer> call) {
        try (ProgressLine progress = new ProgressLine(terminal)) {
            return invocation.call(progress, call);
        }
    }
}
