/**
 * Queues, topics and subscriptions: their settings, rules, scheduled messages and duplicate history, and their deletion
 * when idle. It may touch {@code delivery}, {@code rules} and what those may touch. It has messages moved between
 * entities only through {@link io.pocketbus.core.entity.Routes}.
 */
@NullMarked
package io.pocketbus.core.entity;

import org.jspecify.annotations.NullMarked;
