package io.pocketbus.azure.admin;

import com.azure.messaging.servicebus.administration.models.CorrelationRuleFilter;
import com.azure.messaging.servicebus.administration.models.CreateRuleOptions;
import com.azure.messaging.servicebus.administration.models.FalseRuleFilter;
import com.azure.messaging.servicebus.administration.models.RuleFilter;
import com.azure.messaging.servicebus.administration.models.RuleProperties;
import com.azure.messaging.servicebus.administration.models.SqlRuleAction;
import com.azure.messaging.servicebus.administration.models.SqlRuleFilter;
import com.azure.messaging.servicebus.administration.models.TrueRuleFilter;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Translates rules. The short names are the SDK's. */
final class Rules {
    private Rules() {}

    static CreateRuleOptions toSdk(
            io.pocketbus.admin.RuleFilter filter,
            io.pocketbus.admin.@Nullable SqlRuleAction action,
            AtomExchange exchange) {
        CreateRuleOptions options = new CreateRuleOptions(toSdk(filter, exchange));
        if (action != null) {
            SqlRuleAction sql = new SqlRuleAction(action.sqlExpression());
            copy(action.parameters(), sql.getParameters(), "Action", exchange);
            options.setAction(sql);
        }
        return options;
    }

    static io.pocketbus.admin.RuleProperties fromSdk(RuleProperties rule, AtomExchange exchange) {
        Element entry = exchange.entry(rule.getName());
        var action = rule.getAction() instanceof SqlRuleAction sql
                ? new io.pocketbus.admin.SqlRuleAction(sql.getSqlExpression(), RuleValues.read(entry, "Action"))
                : null;
        String created = AtomExchange.text(entry, "CreatedAt");
        return new io.pocketbus.admin.RuleProperties(
                rule.getName(),
                fromSdk(rule.getFilter(), RuleValues.read(entry, "Filter")),
                action,
                created == null ? Instant.EPOCH : RuleValues.instant(created));
    }

    private static RuleFilter toSdk(io.pocketbus.admin.RuleFilter filter, AtomExchange exchange) {
        if (filter instanceof io.pocketbus.admin.TrueRuleFilter) {
            return new TrueRuleFilter();
        } else if (filter instanceof io.pocketbus.admin.FalseRuleFilter) {
            return new FalseRuleFilter();
        } else if (filter instanceof io.pocketbus.admin.SqlRuleFilter sql) {
            SqlRuleFilter translated = new SqlRuleFilter(sql.sqlExpression());
            copy(sql.parameters(), translated.getParameters(), "Filter", exchange);
            return translated;
        }
        var correlation = (io.pocketbus.admin.CorrelationRuleFilter) filter;
        CorrelationRuleFilter translated = new CorrelationRuleFilter()
                .setCorrelationId(correlation.correlationId())
                .setMessageId(correlation.messageId())
                .setTo(correlation.to())
                .setReplyTo(correlation.replyTo())
                .setLabel(correlation.subject())
                .setSessionId(correlation.sessionId())
                .setReplyToSessionId(correlation.replyToSessionId())
                .setContentType(correlation.contentType());
        copy(correlation.applicationProperties(), translated.getProperties(), "Filter", exchange);
        return translated;
    }

    private static io.pocketbus.admin.RuleFilter fromSdk(RuleFilter filter, Map<String, Object> values) {
        if (filter instanceof TrueRuleFilter) {
            return new io.pocketbus.admin.TrueRuleFilter();
        } else if (filter instanceof FalseRuleFilter) {
            return new io.pocketbus.admin.FalseRuleFilter();
        } else if (filter instanceof SqlRuleFilter sql) {
            return new io.pocketbus.admin.SqlRuleFilter(sql.getSqlExpression(), values);
        }
        var correlation = (CorrelationRuleFilter) filter;
        var builder = io.pocketbus.admin.CorrelationRuleFilter.builder()
                .correlationId(correlation.getCorrelationId())
                .messageId(correlation.getMessageId())
                .to(correlation.getTo())
                .replyTo(correlation.getReplyTo())
                .subject(correlation.getLabel())
                .sessionId(correlation.getSessionId())
                .replyToSessionId(correlation.getReplyToSessionId())
                .contentType(correlation.getContentType());
        values.forEach(builder::applicationProperty);
        return builder.build();
    }

    private static void copy(Map<String, Object> values, Map<String, Object> into, String part, AtomExchange exchange) {
        if (!values.isEmpty()) {
            into.putAll(values);
            exchange.beforeSending(description -> RuleValues.write(description, part, values));
        }
    }
}
