package dev.porthole.distribution.install;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where this user's programs keep their settings, and how they can start Porthole. */
record Machine(Platform platform, Map<String, String> variables, Installation installation) {
    enum Platform {
        LINUX,
        MAC,
        WINDOWS
    }

    static Machine current() {
        String system = System.getProperty("os.name");
        Platform platform = system.startsWith("Windows")
                ? Platform.WINDOWS
                : system.startsWith("Mac") ? Platform.MAC : Platform.LINUX;
        return new Machine(platform, System.getenv(), Installation.current());
    }

    Path home() {
        return folder(platform == Platform.WINDOWS ? "USERPROFILE" : "HOME")
                .orElseGet(() -> Path.of(System.getProperty("user.home")));
    }

    Path xdgConfig() {
        return folder("XDG_CONFIG_HOME").orElseGet(() -> home().resolve(".config"));
    }

    /** The folder of desktop programs' settings. */
    Path applicationData() {
        return switch (platform) {
            case LINUX -> xdgConfig();
            case MAC -> home().resolve("Library/Application Support");
            case WINDOWS -> folder("APPDATA").orElseGet(() -> home().resolve("AppData/Roaming"));
        };
    }

    Optional<Path> folder(String variable) {
        return Optional.ofNullable(variables.get(variable))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value).toAbsolutePath());
    }

    /** The program and its arguments. Most clients cannot start a batch file but through the shell. */
    List<String> serverCommand() {
        Path bin = installation.root().resolve("bin");
        return platform == Platform.WINDOWS
                ? List.of("cmd", "/c", bin.resolve("porthole.cmd").toString(), "mcp")
                : List.of(bin.resolve("porthole").toString(), "mcp");
    }

    /** A desktop client does not read the shell's profile, so the server is told of this Java and this config. */
    Map<String, String> serverVariables() {
        Map<String, String> passed = new LinkedHashMap<>();
        if (!installation.bundlesJava()) {
            passed.put("JAVA_HOME", installation.javaHome().toString());
        }
        folder("PORTHOLE_HOME").ifPresent(home -> passed.put("PORTHOLE_HOME", home.toString()));
        return passed;
    }
}
