package dev.porthole.distribution.cache;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The classes that the cache holds though the demo does not load them: those that begin as a line of {@code cached.txt}. */
final class ClassList {
    private static final String SUFFIX = ".class";

    private final List<String> prefixes;
    private final List<String> classes = new ArrayList<>();

    private ClassList() throws IOException {
        try (InputStream in = Objects.requireNonNull(ClassList.class.getResourceAsStream("cached.txt"))) {
            prefixes = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }

    /** Their names, from this JDK and the jars in {@code lib}. */
    static List<String> of(Path lib) throws IOException {
        ClassList list = new ClassList();
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            try (ModuleReader reader = module.open()) {
                list.add(reader.list());
            }
        }
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(lib, "*.jar")) {
            for (Path jar : jars) {
                try (JarFile file = new JarFile(jar.toFile())) {
                    list.add(file.stream().map(JarEntry::getName));
                }
            }
        }
        return list.classes;
    }

    private void add(Stream<String> files) {
        files.filter(file -> file.endsWith(SUFFIX))
                .map(file -> file.substring(0, file.length() - SUFFIX.length()).replace('/', '.'))
                .filter(name -> prefixes.stream().anyMatch(name::startsWith))
                .forEach(classes::add);
    }
}
