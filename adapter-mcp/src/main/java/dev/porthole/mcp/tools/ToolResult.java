package dev.porthole.mcp.tools;

import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Fault;

/** The result of a tool call: always one block of text. */
public record ToolResult(String text, boolean isError) {
    public static ToolResult failure(Throwable failure) {
        Answer error = failure instanceof PortholeException known
                ? known.toAnswer()
                : report(failure).toAnswer();
        return new ToolResult(error.toJson(), true);
    }

    /** Says on standard error where an unexpected failure arose. */
    public static Fault report(Throwable failure) {
        Fault fault = new Fault(failure);
        System.err.println(fault.trace());
        return fault;
    }
}
