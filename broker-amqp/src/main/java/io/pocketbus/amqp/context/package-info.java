/**
 * What the links of one AMQP connection share: the way to the broker, transactions, held sessions and a memory
 * budget. It uses {@code auth}, {@code errors}, {@code messages}, {@code peers}, {@code protocol} and
 * {@code transport}, and names no link. Confined to the I/O thread.
 */
@NullMarked
package io.pocketbus.amqp.context;

import org.jspecify.annotations.NullMarked;
