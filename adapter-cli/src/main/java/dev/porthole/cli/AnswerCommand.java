package dev.porthole.cli;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.app.PortholeApp;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** A command that prints an answer, in the {@code --format} that is asked for. */
abstract class AnswerCommand extends Subcommand {
    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), json, or csv for rows.")
    Style style = Style.TABLE;

    /** For a command that changes something: a format that cannot show its report is refused before it does. */
    final void requireNoRowsNeeded() {
        if (style != Style.TABLE && style != Style.JSON) {
            throw new UsageException("This command prints a report, not rows.", "Use --format table or json.");
        }
    }

    /** Makes a call, and prints its answer. */
    final Answer answer(Function<PortholeApp, Answer> call) {
        Answer answer = invocation.call(call);
        print(answer);
        return answer;
    }

    final void print(Answer answer) {
        printer.print(answer, style);
    }
}
