package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What can be done to a namespace. The caller numbers receivers, waiting calls and transactions, so a list of calls
 * keeps its meaning when some are left out; a number that names nothing is a {@link NoSuchElementException}.
 */
interface Bus {
    Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** Stands for no transaction. */
    int NONE = -1;

    /** Of the clients 0 and 1, the one with cross-entity transactions. */
    int CROSS_ENTITY = 1;

    void create(EntityPath path, EntityOptions options);

    void update(EntityPath path, EntityOptions options);

    void delete(EntityPath path);

    void createRule(EntityPath subscription, Rule rule);

    void updateRule(EntityPath subscription, Rule rule);

    void deleteRule(EntityPath subscription, String name);

    void send(int client, EntityPath path, List<Draft> drafts, int transaction);

    List<Long> schedule(int client, EntityPath path, List<Draft> drafts, Duration delay, int transaction);

    void cancelScheduled(int client, EntityPath path, List<Long> numbers, int transaction);

    void openReceiver(int receiver, int client, EntityPath path, ServiceBusReceiveMode mode);

    /** Starts a call that has the receiver's number. Without a session id, it asks for the next available one. */
    void acceptSession(int receiver, int client, EntityPath path, ServiceBusReceiveMode mode, String id, Duration wait);

    void closeReceiver(int receiver);

    List<Seen> receive(int receiver, int maxCount);

    void startReceive(int call, int receiver, int maxCount, Duration wait);

    void cancelCall(int call);

    List<Seen> receiveDeferred(int receiver, List<Long> numbers);

    /** Without a number, goes on from the last peek. */
    List<Seen> peek(int receiver, int maxCount, Long from);

    /** Settles the message that the receiver got in the given place, and sets its property "tag" if there is one. */
    void settle(int receiver, int place, Outcome outcome, String tag, int transaction);

    Instant renewLock(int receiver, int place);

    Instant renewSession(int receiver);

    String getState(int receiver);

    void setState(int receiver, String state, int transaction);

    List<String> listSessions(EntityPath path);

    void begin(int transaction, int client);

    void commit(int transaction);

    void rollBack(int transaction);

    void dropConnection(int client);

    long purge(EntityPath path);

    long resubmit(EntityPath path);

    void reset();

    void advance(Duration duration);

    /** Returns, by their numbers, the outcomes of the calls that have ended since this was last asked. */
    Map<Integer, Object> endedCalls();

    /** Returns, by path, the counters of every entity and the messages of every queue and sub-queue. */
    Map<String, List<?>> contents();

    static <T> T named(Map<Integer, T> handles, int number) {
        return Optional.ofNullable(handles.get(number)).orElseThrow();
    }

    static <T> T named(List<T> handles, int place) {
        return handles.stream().skip(place).findFirst().orElseThrow();
    }
}
