package io.pocketbus.compatibility;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a program can compile against, one line for each type and member. An inherited member stands under every public
 * type that has it, so moving it up or down is no change.
 */
public final class PublicApi {
    /** The packages for applications. The interface for back ends may change in any version. */
    private static final List<String> PACKAGES = Stream.of("", ".admin", ".core", ".test", ".amqp", ".azure")
            .map(name -> "io.pocketbus" + name)
            .toList();

    private PublicApi() {}

    /** Prints the API on the class path, which is how a release records its own. */
    public static void main(String[] arguments) throws IOException {
        onClassPath().forEach(System.out::println);
    }

    static SortedSet<String> onClassPath() throws IOException {
        SortedSet<String> lines = new TreeSet<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                try (FileSystem jar = FileSystems.newFileSystem(Path.of(entry))) {
                    addPackages(jar.getPath("/"), lines);
                }
            } else {
                addPackages(Path.of(entry), lines);
            }
        }
        return lines;
    }

    private static void addPackages(Path root, Set<String> lines) throws IOException {
        for (String name : PACKAGES) {
            Path folder = root.resolve(name.replace('.', '/'));
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder)) {
                    files.map(file -> file.getFileName().toString())
                            .filter(file -> file.matches("\\w+\\.class"))
                            .forEach(file -> addType(load(name + "." + file.replace(".class", "")), lines));
                }
            }
        }
    }

    private static void addType(Class<?> type, Set<String> lines) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        String name = type.getCanonicalName();
        lines.add(name);
        supertypes(type)
                .filter(parent -> Modifier.isPublic(parent.getModifiers()) && parent != Object.class)
                .forEach(parent -> lines.add(name + " is " + parent.getCanonicalName()));
        Arrays.stream(type.getConstructors())
                .forEach(constructor -> lines.add(name + "#new" + parameters(constructor)));
        Arrays.stream(type.getFields())
                .forEach(field -> lines.add(
                        name + "#" + field.getName() + " " + field.getType().getSimpleName()));
        Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass().getName().startsWith("io.pocketbus."))
                .filter(method -> !Set.of("toString", "equals", "hashCode").contains(method.getName()))
                // A bridge that returns a hidden type is the compiler's, and no program can name it.
                .filter(method -> !method.isBridge()
                        || Modifier.isPublic(method.getReturnType().getModifiers()))
                .forEach(method -> lines.add(name + "#" + method.getName() + parameters(method)
                        + (Modifier.isPublic(method.getReturnType().getModifiers())
                                ? " " + method.getReturnType().getSimpleName()
                                : "")));
        Arrays.stream(type.getDeclaredClasses()).forEach(nested -> addType(nested, lines));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(Stream.<Class<?>>ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)));
    }

    private static String parameters(Executable member) {
        return Arrays.stream(member.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(joining(", ", "(", ")"));
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, PublicApi.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
