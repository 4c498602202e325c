package io.pocketbus.clients;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusProcessor;

/** Starts processors on {@code orders}. */
abstract class ProcessorFixture extends ClientsFixture {
    ProcessorOptions.Builder options() {
        return ProcessorOptions.builder().onMessage(this::record).onError(errors::add);
    }

    ServiceBusProcessor start(ProcessorOptions.Builder options) {
        ServiceBusProcessor processor = client.getQueueProcessor("orders", options.build());
        processor.start();
        return processor;
    }
}
