package dev.porthole.distribution.install;

import dev.porthole.core.PortholeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The folder with {@code bin} and {@code lib} that this process was started from, and the Java that runs it. */
public record Installation(Path root, Path javaHome) {
    public static Installation current() {
        String root = System.getProperty("porthole.root");
        if (root == null) {
            throw PortholeException.invalid("Porthole was started without its launcher.", "Run bin/porthole.");
        }
        return new Installation(Path.of(root).toAbsolutePath().normalize(), Path.of(System.getProperty("java.home")));
    }

    /** The jar whose manifest names all others. */
    public Path jar() {
        return root.resolve("lib/porthole.jar");
    }

    /** Whether this is the self-contained package. */
    public boolean bundlesJava() {
        return Files.isDirectory(root.resolve("runtime"));
    }

    /** The command that starts a JVM as the launcher does, with more options and then a main class and its arguments. */
    public List<String> java(String... rest) {
        List<String> command = new ArrayList<>(List.of(
                javaHome.resolve("bin/java").toString(),
                "@" + root.resolve("lib/jvm.options"),
                "-Dporthole.root=" + root,
                "-cp",
                jar().toString()));
        command.addAll(List.of(rest));
        return command;
    }
}
