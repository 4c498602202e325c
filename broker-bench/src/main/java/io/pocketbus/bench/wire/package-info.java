/** Workloads against a server in another process, over AMQP on the loopback interface. */
@NullMarked
package io.pocketbus.bench.wire;

import org.jspecify.annotations.NullMarked;
