package io.pocketbus.core.store;

import io.pocketbus.AmqpDetails;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of messages. One instance serves one run of effects, and both directions number the contents that they
 * meet in it. A later content can so refer to an earlier one: a shared body is written once, and is shared again when
 * it is read.
 */
final class ContentCodec {
    private static final int SAME_CONTENT = 0;
    private static final int SAME_BODY = 1;
    private static final int DATA = 2;
    private static final int SEQUENCES = 3;
    private static final int VALUE = 4;

    private final List<ServiceBusMessage> met = new ArrayList<>();

    /** Only for writing: the number of the last content that had each body. */
    private final IdentityHashMap<Object, Integer> numberOfBody = new IdentityHashMap<>();

    /** Numbers the content of a removed message, which the reader has already. */
    void writeRemoved(ServiceBusMessage content) {
        numberOfBody.put(Plumbing.bodyOf(content), met.size());
        met.add(content);
    }

    void readRemoved(ServiceBusMessage content) {
        met.add(content);
    }

    @SuppressWarnings("ReferenceEquality") // Copies share one object, and comparing more would cost more than it saves.
    void write(Output out, ServiceBusMessage content) {
        Integer earlier = numberOfBody.put(Plumbing.bodyOf(content), met.size());
        met.add(content);
        if (earlier == null) {
            writeBody(out, content);
        } else {
            boolean same = met.get(earlier) == content;
            out.number(same ? SAME_CONTENT : SAME_BODY);
            out.number(earlier);
            if (same) {
                return;
            }
        }
        writeProperties(out, content);
    }

    ServiceBusMessage read(Input in) {
        int tag = in.count();
        ServiceBusMessage content = tag == SAME_CONTENT ? met.get(in.count()) : readProperties(in, readBody(in, tag));
        met.add(content);
        return content;
    }

    private static void writeBody(Output out, ServiceBusMessage content) {
        switch (content.bodyType()) {
            case DATA -> {
                List<byte[]> sections = Plumbing.dataSectionsOf(content);
                out.number(DATA);
                out.number(sections.size());
                sections.forEach(out::bytes);
            }
            case SEQUENCE -> {
                List<List<@Nullable Object>> sections = Plumbing.sequencesOf(content);
                out.number(SEQUENCES);
                out.number(sections.size());
                sections.forEach(section -> ValueCodec.writeList(out, section));
            }
            case VALUE -> {
                out.number(VALUE);
                ValueCodec.write(out, Plumbing.valueOf(content));
            }
        }
    }

    private ServiceBusMessage.Builder readBody(Input in, int tag) {
        ServiceBusMessage.Builder builder = ServiceBusMessage.builder();
        return switch (tag) {
            case SAME_BODY -> Plumbing.withBodyOf(builder, met.get(in.count()));
            case DATA -> Plumbing.withDataSections(builder, in.list(Input::bytes));
            case SEQUENCES -> builder.sequenceBody(in.list(ValueCodec::readList));
            case VALUE -> builder.valueBody(ValueCodec.read(in));
            default -> throw new IllegalArgumentException("No body has the tag " + tag);
        };
    }

    @SuppressWarnings("ReferenceEquality") // A message without details gives this one object.
    private static void writeProperties(Output out, ServiceBusMessage content) {
        out.number(content.sizeInBytes());
        out.text(content.messageId());
        out.text(content.correlationId());
        out.text(content.subject());
        out.text(content.contentType());
        out.text(content.to());
        out.text(content.replyTo());
        out.text(content.replyToSessionId());
        out.text(content.sessionId());
        out.text(content.partitionKey());
        ValueCodec.write(out, content.timeToLive());
        ValueCodec.write(out, content.scheduledEnqueueTime());
        ValueCodec.writeNamed(out, content.applicationProperties());
        boolean hasDetails = content.amqp() != AmqpDetails.none();
        out.flag(hasDetails);
        if (hasDetails) {
            writeDetails(out, content.amqp());
        }
    }

    private static ServiceBusMessage readProperties(Input in, ServiceBusMessage.Builder builder) {
        Plumbing.withEncodedSize(builder, in.count())
                .messageId(in.text())
                .correlationId(in.optionalText())
                .subject(in.optionalText())
                .contentType(in.optionalText())
                .to(in.optionalText())
                .replyTo(in.optionalText())
                .replyToSessionId(in.optionalText())
                .sessionId(in.optionalText())
                .partitionKey(in.optionalText())
                .timeToLive(ValueCodec.read(in, Duration.class))
                .scheduledEnqueueTime(ValueCodec.read(in, Instant.class));
        for (int left = in.count(); left > 0; left--) {
            builder.applicationProperty(in.text(), ValueCodec.read(in));
        }
        return builder.amqp(in.flag() ? readDetails(in) : null).build();
    }

    private static void writeDetails(Output out, AmqpDetails details) {
        ValueCodec.write(out, details.durable());
        ValueCodec.write(out, details.priority());
        ValueCodec.write(out, details.typedMessageId());
        ValueCodec.write(out, details.typedCorrelationId());
        ValueCodec.write(out, details.userId());
        ValueCodec.write(out, details.contentEncoding());
        ValueCodec.write(out, details.creationTime());
        ValueCodec.write(out, details.groupSequence());
        ValueCodec.writeNamed(out, details.annotations());
        ValueCodec.writeNamed(out, details.deliveryAnnotations());
        ValueCodec.writeNamed(out, details.footer());
    }

    private static AmqpDetails readDetails(Input in) {
        return AmqpDetails.builder()
                .durable(ValueCodec.read(in, Boolean.class))
                .priority(ValueCodec.read(in, Integer.class))
                .typedMessageId(ValueCodec.read(in))
                .typedCorrelationId(ValueCodec.read(in))
                .userId(ValueCodec.read(in, byte[].class))
                .contentEncoding(ValueCodec.read(in, String.class))
                .creationTime(ValueCodec.read(in, Instant.class))
                .groupSequence(ValueCodec.read(in, Long.class))
                .annotations(ValueCodec.readNamed(in))
                .deliveryAnnotations(ValueCodec.readNamed(in))
                .footer(ValueCodec.readNamed(in))
                .build();
    }
}
