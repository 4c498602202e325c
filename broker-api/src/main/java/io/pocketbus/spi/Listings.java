package io.pocketbus.spi;

import io.pocketbus.MessagingEntityNotFoundException;
import java.util.List;
import java.util.function.Consumer;

/** Reads on from an {@link Administration}'s list of entities, some of which may have been deleted since it was made. */
public final class Listings {
    private Listings() {}

    /** Calls the reader for each entity, and passes over one that it finds missing. */
    public static <E> void readEach(List<E> entities, Consumer<E> reader) {
        for (E entity : entities) {
            try {
                reader.accept(entity);
            } catch (MessagingEntityNotFoundException deleted) {
                // It is left out, as it would be from a list made now.
            }
        }
    }
}
