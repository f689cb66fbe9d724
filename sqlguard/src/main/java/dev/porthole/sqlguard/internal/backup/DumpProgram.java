package dev.porthole.sqlguard.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's dump program. It is started without a shell, and a secret reaches it only through its environment. */
public final class DumpProgram {
    private static final int POLL_MILLIS = 50;
    private static final int LONGEST_COMPLAINT = 600;
    private static final int STATUS_AFTER_INTERRUPT = 130;

    /** MySQL's programs also warn of an unknown option that begins with loose, and then go on without it. */
    private static final Pattern SIGN_OF_AGE =
            Pattern.compile("unknown (option|variable) '(?!-*loose)|server version mismatch");

    private final Path path;
    private final String install;
    private final List<String> foreignPrefixes;
    private final Map<String, String> variables;

    private DumpProgram(Path path, String install, List<String> foreignPrefixes, Map<String, String> variables) {
        this.path = path;
        this.install = install;
        this.foreignPrefixes = foreignPrefixes;
        this.variables = variables;
    }

    /** Every program of these names in the folders of {@code searchPath}, but for relative ones. Never none. */
    public static List<DumpProgram> find(@Nullable String searchPath, String install, String... names) {
        List<DumpProgram> found = Arrays.stream(
                        requireNonNullElse(searchPath, "").split(File.pathSeparator))
                .map(File::new)
                .filter(File::isAbsolute)
                .flatMap(folder -> Arrays.stream(names)
                        .flatMap(name -> Stream.of(new File(folder, name), new File(folder, name + ".exe"))))
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> new DumpProgram(file.toPath(), install, List.of(), Map.of()))
                .toList();
        if (found.isEmpty()) {
            throw new PortholeException(
                    ErrorCode.SETUP_REQUIRED,
                    "A backup needs " + String.join(" or ", names) + ", which is not on the PATH.",
                    install);
        }
        return found;
    }

    /**
     * This program with these variables.
     *
     * @param foreignPrefix the variables that begin so are not inherited, since they could send it elsewhere
     */
    public DumpProgram withVariables(String foreignPrefix, Map<String, String> variables) {
        return new DumpProgram(path, install, List.of(foreignPrefix), variables);
    }

    /** What the program says of itself. */
    public String version(Dump dump) throws IOException {
        return complete(dump, command(List.of("--version"))).said();
    }

    /** Runs the program to its end. */
    public void run(Dump dump, List<String> arguments) throws IOException {
        Exit exit = complete(dump, command(arguments));
        if (exit.status() != 0) {
            throw failure(exit);
        }
    }

    private ProcessBuilder command(List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(List.of(path.toString())));
        builder.command().addAll(arguments);
        builder.environment()
                .keySet()
                .removeIf(name -> foreignPrefixes.stream().anyMatch(name::startsWith)
                        || name.startsWith("PORTHOLE_")
                        || name.startsWith("LINKIT_SQL_"));
        builder.environment().putAll(variables);
        return builder;
    }

    private PortholeException failure(Exit exit) {
        // Ctrl-C reaches the program too, and may end it before Porthole has heard of it.
        if (exit.status() == STATUS_AFTER_INTERRUPT) {
            return Dump.cancelled();
        }
        String message = path.getFileName() + " failed, and nothing was kept: "
                + (exit.said().isEmpty() ? "it ended with status " + exit.status() + "." : exit.said());
        String lowerCase = exit.said().toLowerCase(Locale.ROOT);
        if (SIGN_OF_AGE.matcher(lowerCase).find()) {
            return new PortholeException(
                    ErrorCode.SETUP_REQUIRED, message, "It is too old for this server. " + install);
        }
        if (lowerCase.contains(" denied") || lowerCase.contains("insufficient privileges")) {
            return new PortholeException(
                    ErrorCode.PERMISSION_DENIED,
                    message,
                    "The login has to be able to read every table and definition that is backed up.");
        }
        return new PortholeException(
                ErrorCode.SQL_ERROR,
                message,
                "Check the names in tables and schemas, and that the program is as new as the server.");
    }

    private record Exit(int status, String said) {}

    private static Exit complete(Dump dump, ProcessBuilder builder) throws IOException {
        Path messages = dump.spare("messages");
        Process process = builder.redirectErrorStream(true)
                .redirectOutput(messages.toFile())
                .start();
        try {
            process.getOutputStream().close();
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                dump.throwIfStopped();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("it was interrupted", e);
        } finally {
            stop(process);
        }
        String said = new String(Files.readAllBytes(messages), UTF_8).strip();
        return new Exit(process.exitValue(), said.substring(Math.max(0, said.length() - LONGEST_COMPLAINT)));
    }

    /** Asking first lets the program cancel its query on the server. */
    private static void stop(Process process) {
        if (process.isAlive()) {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, 1, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }
}
