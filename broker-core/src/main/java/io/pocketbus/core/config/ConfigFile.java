package io.pocketbus.core.config;

import io.pocketbus.core.engine.Broker;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Predicate;

/** A {@code Config.json} of Microsoft's emulator that has been read, with whatever problems it has shown so far. */
public final class ConfigFile {
    private final String source;
    private final Topology topology;
    private final Problems problems;

    private ConfigFile(String source, InputStream in) throws IOException {
        this.source = source;
        problems = new Problems(source);
        topology = TopologyReader.read(ConfigJson.parse(in, source), problems);
    }

    /**
     * Reads a file.
     *
     * @throws UncheckedIOException if it cannot be read
     * @throws IllegalArgumentException if it is not JSON
     */
    public static ConfigFile read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new ConfigFile(file.toString(), in);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the configuration file " + file.toAbsolutePath() + ": " + e, e);
        }
    }

    /**
     * Reads a resource of the thread's class path.
     *
     * @throws IllegalArgumentException if there is none, or it is not JSON
     */
    public static ConfigFile readResource(String name) {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ConfigFile.class.getClassLoader());
        try (InputStream in = loader.getResourceAsStream(name.startsWith("/") ? name.substring(1) : name)) {
            if (in == null) {
                throw new IllegalArgumentException("The class path has no resource " + name
                        + ". Give its path from the root of the class path, such as servicebus/Config.json.");
            }
            return new ConfigFile(name, in);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the configuration resource " + name + ": " + e, e);
        }
    }

    /** Returns a namespace's entities as the text of such a file. */
    public static String describe(Broker namespace) {
        StringWriter text = new StringWriter();
        try {
            describe(namespace, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Writes that text piece by piece, and leaves the writer open. */
    public static void describe(Broker namespace, Writer out) throws IOException {
        ConfigJson.print(TopologyWriter.write(namespace.readEntities(Topology::of)), out);
    }

    /** Writes a namespace's entities to a file. */
    public static void write(Broker namespace, Path file) {
        try {
            Files.writeString(file, describe(namespace));
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot write the configuration file " + file.toAbsolutePath() + ": " + e, e);
        }
    }

    /** Returns the file's name for its namespace. The emulator accepts any, so an unusable one is only a warning. */
    public String namespaceName(Predicate<String> usable, String otherwise) {
        String name = topology.namespaceName();
        if (name != null && !usable.test(name)) {
            problems.warning(
                    Place.FILE.entity("namespace", name),
                    "A namespace cannot have this name, so it is called " + otherwise + ".");
            return otherwise;
        }
        return Objects.requireNonNullElse(name, otherwise);
    }

    /**
     * Creates the file's entities in a new namespace. The namespace judges names and tiers, so only now are all the
     * problems known.
     *
     * @throws IllegalArgumentException listing every problem; the namespace must then be discarded
     */
    public void declareIn(Broker namespace) {
        namespace.changeEntities(entities -> new Declarer(entities, problems).declare(topology));
        problems.report();
    }

    /**
     * Brings a namespace that may already hold entities and messages in line with the file.
     *
     * @param declared a namespace of the same tier in which the file has been {@linkplain #declareIn declared}
     * @throws IllegalArgumentException listing the changes that would lose something; nothing has then been changed
     */
    public void applyTo(Broker namespace, Broker declared) {
        Topology wanted = declared.readEntities(Topology::of);
        namespace.changeEntitiesTogether(entities -> new Reconciler(entities, new Problems(source)).apply(wanted));
    }
}
