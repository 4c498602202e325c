package io.pocketbus.internal.processor;

import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.internal.PrefetchingLink;

/** Where workers get messages: the link that they receive on, and the receiver over it that handlers see. */
record Source(PrefetchingLink link, ServiceBusReceiver receiver) {}
