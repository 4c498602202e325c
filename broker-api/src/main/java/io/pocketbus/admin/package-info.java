/**
 * Managing queues, topics, subscriptions and rules. Start at {@link
 * io.pocketbus.admin.ServiceBusAdministrationClient}.
 */
@NullMarked
package io.pocketbus.admin;

import org.jspecify.annotations.NullMarked;
