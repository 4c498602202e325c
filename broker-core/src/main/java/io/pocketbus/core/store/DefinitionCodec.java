package io.pocketbus.core.store;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Entities' settings and rules. Settings are written by name, so one that a file lacks takes its default. */
final class DefinitionCodec {
    private static final int TRUE_FILTER = 0;
    private static final int FALSE_FILTER = 1;
    private static final int SQL_FILTER = 2;
    private static final int CORRELATION_FILTER = 3;

    private DefinitionCodec() {}

    static void writeOptions(Output out, EntityOptions options) {
        EntityKind kind = EntityKind.of(options);
        List<EntitySetting<?>> settings = kind.settings().stream()
                .filter(it -> it.textIn(options) != null)
                .toList();
        out.text(kind.name());
        out.number(settings.size());
        for (EntitySetting<?> setting : settings) {
            out.text(setting.name());
            out.text(setting.textIn(options));
        }
        if (options instanceof SendableOptions sendable) {
            out.number(sendable.authorizationRules().size());
            sendable.authorizationRules().forEach(rule -> writeAuthorization(out, rule));
        }
    }

    static EntityOptions readOptions(Input in) {
        EntityKind kind = EntityKind.valueOf(in.text());
        EntityOptions.Builder<?> builder = kind.builder();
        for (int left = in.count(); left > 0; left--) {
            String name = in.text();
            kind.settings().stream()
                    .filter(setting -> setting.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("This version has no setting " + name))
                    .setText(builder, in.text());
        }
        if (builder instanceof SendableOptions.Builder<?> sendable) {
            sendable.authorizationRules(in.list(DefinitionCodec::readAuthorization));
        }
        return builder.build();
    }

    private static void writeAuthorization(Output out, AuthorizationRule rule) {
        out.text(rule.keyName());
        out.text(rule.primaryKey());
        out.text(rule.secondaryKey());
        out.number(rule.rights().size());
        rule.rights().forEach(right -> out.text(right.name()));
    }

    private static AuthorizationRule readAuthorization(Input in) {
        return new AuthorizationRule(
                in.text(),
                in.optionalText(),
                in.optionalText(),
                Set.copyOf(in.list(right -> AuthorizationRule.Right.valueOf(right.text()))));
    }

    static void writeRule(Output out, RuleProperties rule) {
        out.text(rule.name());
        writeFilter(out, rule.filter());
        SqlRuleAction action = rule.action();
        out.flag(action != null);
        if (action != null) {
            out.text(action.sqlExpression());
            ValueCodec.writeNamed(out, action.parameters());
        }
        out.instant(rule.createdAt());
    }

    static RuleProperties readRule(Input in) {
        return new RuleProperties(
                in.text(),
                readFilter(in),
                in.flag() ? new SqlRuleAction(in.text(), readValues(in)) : null,
                in.instant());
    }

    private static void writeFilter(Output out, RuleFilter filter) {
        if (filter instanceof TrueRuleFilter) {
            out.number(TRUE_FILTER);
        } else if (filter instanceof FalseRuleFilter) {
            out.number(FALSE_FILTER);
        } else if (filter instanceof SqlRuleFilter sql) {
            out.number(SQL_FILTER);
            out.text(sql.sqlExpression());
            ValueCodec.writeNamed(out, sql.parameters());
        } else {
            CorrelationRuleFilter correlation = (CorrelationRuleFilter) filter;
            out.number(CORRELATION_FILTER);
            out.number(correlation.fields().size());
            correlation.fields().forEach((field, value) -> {
                out.text(field.name());
                out.text(value);
            });
            ValueCodec.writeNamed(out, correlation.applicationProperties());
        }
    }

    private static RuleFilter readFilter(Input in) {
        int tag = in.count();
        return switch (tag) {
            case TRUE_FILTER -> new TrueRuleFilter();
            case FALSE_FILTER -> new FalseRuleFilter();
            case SQL_FILTER -> new SqlRuleFilter(in.text(), readValues(in));
            case CORRELATION_FILTER -> {
                CorrelationRuleFilter.Builder builder = CorrelationRuleFilter.builder();
                for (int left = in.count(); left > 0; left--) {
                    builder.field(CorrelationField.valueOf(in.text()), in.text());
                }
                readValues(in).forEach(builder::applicationProperty);
                yield builder.build();
            }
            default -> throw new IllegalArgumentException("No filter has the tag " + tag);
        };
    }

    private static Map<String, Object> readValues(Input in) {
        Map<String, Object> values = new LinkedHashMap<>();
        ValueCodec.readNamed(in).forEach((name, value) -> values.put(name, Objects.requireNonNull(value)));
        return values;
    }
}
