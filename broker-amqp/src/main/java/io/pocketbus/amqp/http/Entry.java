package io.pocketbus.amqp.http;

import io.pocketbus.spi.atom.XmlWriter;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * What an Atom entry says about one resource.
 *
 * @param path the resource's path; the JavaScript SDK takes names from it, and needs Azure's capitals
 * @param kind the name of the element that describes it, such as {@code QueueDescription}
 * @param content writes that element's children
 */
record Entry(String path, String title, Instant published, Instant updated, String kind, Consumer<XmlWriter> content) {}
