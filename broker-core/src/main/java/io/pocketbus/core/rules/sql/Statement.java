package io.pocketbus.core.rules.sql;

import java.util.function.Consumer;

/**
 * One {@code SET} or {@code REMOVE} of an action.
 *
 * @param parts how many values its result can be made of
 */
record Statement(int parts, Consumer<Draft> change) {}
