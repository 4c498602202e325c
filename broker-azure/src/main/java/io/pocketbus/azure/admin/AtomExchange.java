package io.pocketbus.azure.admin;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpRequest;
import com.azure.core.util.Context;
import com.azure.core.util.UrlBuilder;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.spi.atom.Atom;
import io.pocketbus.spi.atom.OptionsXml;
import io.pocketbus.spi.atom.RuleXml;
import io.pocketbus.spi.atom.XmlElement;
import io.pocketbus.spi.atom.XmlWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The XML of one administration call. The SDK signs, sends, retries and pages. But its models send every rule value as
 * text and lack some settings, so the description is written here, and read here from the answer.
 */
final class AtomExchange {
    /** The first version of the API that reports a topic's filter counts. */
    private static final String COUNTS_FILTERS = "2024-05";

    private final List<XmlElement> entries = new ArrayList<>();
    private @Nullable BiConsumer<XmlWriter, UnaryOperator<String>> content;
    private boolean update;
    private boolean wantsFilterCounts;
    private Consumer<XmlElement> answerCheck = answer -> {};

    Context context() {
        return AtomPolicy.contextOf(this);
    }

    /** An update is a creation with If-Match. The SDK's own update would reset a subscription's time to live. */
    AtomExchange asUpdate(boolean value) {
        update = value;
        return this;
    }

    AtomExchange withFilterCounts() {
        wantsFilterCounts = true;
        return this;
    }

    /** Queues and topics share one address, and the SDK trips over a description of the other kind. */
    Context expecting(EntityKind kind, String name) {
        answerCheck = answer -> {
            if (answer.items("content").stream().noneMatch(it -> it.name().equals(OptionsXml.elementName(kind)))) {
                throw new MessagingEntityNotFoundException((kind == EntityKind.QUEUE ? "Queue '" : "Topic '") + name
                        + "' does not exist. Check its name and kind, or create it.");
            }
        };
        return context();
    }

    Context sending(EntityOptions options) {
        return sending(options, xml -> {});
    }

    Context sending(EntityOptions options, String ruleName, RuleFilter filter, @Nullable SqlRuleAction action) {
        return sending(options, xml -> {
            RuleXml.write(filter, action, xml.open(RuleXml.FIRST_RULE));
            xml.value("Name", ruleName).close();
        });
    }

    private Context sending(EntityOptions options, Consumer<XmlWriter> firstRule) {
        if (options instanceof QueueOptions queue && queue.maxMessageCount() != null) {
            throw new IllegalArgumentException(
                    "Azure has no maxMessageCount. Leave it unset, and limit the queue with maxSizeInMegabytes.");
        }
        EntityKind kind = EntityKind.of(options);
        content = (xml, urlOf) -> Atom.writeContent(xml, OptionsXml.elementName(kind), inside -> {
            for (EntitySetting<?> setting : kind.settings()) {
                // Azure reads a description's elements in a fixed order, and this is the first rule's place.
                if (setting == EntitySetting.MAX_DELIVERY_COUNT) {
                    firstRule.accept(inside);
                }
                OptionsXml.write(setting, options, urlOf, inside);
            }
        });
        return context();
    }

    Context sending(String ruleName, RuleFilter filter, @Nullable SqlRuleAction action) {
        content = (xml, urlOf) -> Atom.writeContent(xml, RuleXml.ELEMENT_NAME, inside -> {
            RuleXml.write(filter, action, inside);
            inside.value("Name", ruleName);
        });
        return context();
    }

    /** Changes the request that the SDK made. */
    void edit(HttpRequest request) {
        if (update) {
            request.setHeader(HttpHeaderName.IF_MATCH, "*");
        }
        if (wantsFilterCounts) {
            String url = request.getUrl().toString();
            request.setUrl(url.replaceFirst("api-version=[^&]*", "api-version=" + COUNTS_FILTERS));
        }
        if (content != null) {
            XmlWriter xml = new XmlWriter().open("entry", "xmlns", Atom.NAMESPACE);
            String host = request.getUrl().getHost();
            content.accept(
                    xml,
                    name -> new UrlBuilder()
                            .setScheme("https")
                            .setHost(host)
                            .setPath(name)
                            .toString());
            request.setBody(xml.finish());
        }
    }

    /** Takes an entry, or a page of a list. */
    void addAnswer(byte[] answer) {
        XmlElement root = Answers.read(() -> XmlElement.parse(ByteBuffer.wrap(answer)));
        answerCheck.accept(root);
        if (root.name().equals("entry")) {
            entries.add(root);
        } else {
            root.children().stream().filter(it -> it.name().equals("entry")).forEach(entries::add);
        }
    }

    /** Returns the entries of every page of the answer. */
    List<XmlElement> entries() {
        return entries;
    }

    /** Returns the one entry of the answer. The service may answer for an absent entity with an empty list. */
    XmlElement entry(String name) {
        if (entries.isEmpty()) {
            throw new MessagingEntityNotFoundException("'" + name + "' does not exist. Check the name, or create it.");
        }
        return entries.get(0);
    }
}
