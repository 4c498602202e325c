package io.pocketbus.bench.contender;

/** A running contender. Each producer and consumer is used by one thread at a time. */
public interface Broker {
    /** Creates a queue; with sessions, its orders carry a session id or message group. */
    Queue queue(String name, boolean sessions) throws Exception;

    Topic topic(String name) throws Exception;

    void stop() throws Exception;

    interface Queue {
        Producer producer() throws Exception;

        Consumer consumer() throws Exception;
    }

    interface Topic {
        Producer producer() throws Exception;

        Consumer subscribe(String name, Filter filter) throws Exception;
    }
}
