package io.pocketbus;

/**
 * The application's code that a processor calls. It may throw anything.
 *
 * @param <T> what it is given
 */
@FunctionalInterface
public interface ProcessorHandler<T> {
    /** Does the work. */
    void handle(T context) throws Exception;
}
