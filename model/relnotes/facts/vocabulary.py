"""The labels, emoji and translated section names that stand for each kind."""

from functools import cache


def by_name(names_by_kind: dict[str, str]) -> dict[str, str]:
    """Turn {"fix": "bug, bug fix"} into {"bug": "fix", "bug fix": "fix"}."""
    return {name.strip(): kind for kind, names in names_by_kind.items() for name in names.split(",")}


# Each name is a whole title or label, or the first words of a title. Most are as Keep a Changelog's translations.
TRANSLATED_KINDS = by_name(
    {
        "breaking": """ruptures, ruptures de compatibilité, changements cassants, changements non rétrocompatibles,
            inkompatible änderungen, inkompatibilitäten, nicht abwärtskompatible änderungen, cambios incompatibles,
            cambios disruptivos, cambios de ruptura, mudanças incompatíveis, alterações incompatíveis,
            quebra de compatibilidade, modifiche non retrocompatibili, brekende wijzigingen, zmiany niekompatybilne,
            несовместимые изменения, обратно несовместимые изменения, ломающие изменения, критические изменения,
            nicht rückwärtskompatibel, nicht abwärtskompatibel, changements majeurs, cambios que rompen,
            несумісні зміни, 호환되지 않는 변경, 호환성이 깨지는 변경, 破壞性變更, 破坏性变更, 重大變更, 重大变更""",
        "security": """sécurité, correctifs de sécurité, corrections de sécurité, sicherheit, sicherheitskorrekturen,
            sicherheitsupdates, seguridad, correcciones de seguridad, segurança, correções de segurança, sicurezza,
            beveiliging, veiligheid, bezpieczeństwo, bezpečnost, säkerhet, sikkerhed, güvenlik, keamanan,
            безопасность, исправления безопасности, безпека, 보안, 安全""",
        "removal": """supprimé, supprimés, supprimées, suppressions, retiré, retirés, entfernt, entfernungen,
            eliminado, eliminados, eliminadas, removido, removidos, removidas, remoções, rimosso, rimossi, rimozioni,
            verwijderd, usunięte, usunięto, odstraněno, borttaget, fjernet, kaldırıldı, kaldırılanlar, dihapus,
            poistettu, eltávolítva, eliminat, suppression de, retraits,
            удалено, удалённое, убрано, видалено, 제거, 제거됨, 삭제, 삭제됨, 移除, 删除, 刪除, 削除, 廃止""",
        "deprecation": """déprécié, dépréciés, dépréciations, obsolète, obsolètes, veraltet, abgekündigt, obsoleto,
            obsoletos, obsoletas, descontinuado, depreciado, verouderd, przestarzałe, zastaralé, föråldrat,
            kullanımdan kaldırıldı, usang, устарело, устаревшее, застаріло, 지원 중단, 사용 중단, 弃用, 棄用, 非推奨""",
        "known-issue": """problèmes connus, problème connu, bogues connus, bugs connus, bekannte probleme,
            bekannte einschränkungen, limitations connues, limitaciones conocidas, limitações conhecidas,
            erros conhecidos, известные ограничения,
            bekannte fehler, bekanntes problem, problemas conocidos, errores conocidos, problemas conhecidos,
            problemi noti, bekende problemen, znane problemy, známé problémy, kända problem, bilinen sorunlar,
            известные проблемы, известные ошибки, відомі проблеми, 알려진 문제, 알려진 이슈, 已知问题, 已知問題""",
        "feature": """ajouté, ajoutés, ajoutées, ajout, ajouts, nouveau, nouveautés, fonctionnalités,
            nouvelles fonctionnalités, hinzugefügt, neu, neuerungen, neue funktionen, añadido, añadidos, agregado,
            agregados, novedades, nuevas funciones, nuevas funcionalidades, nuevas características, funcionalidades,
            adicionado, adicionados, novidades, novas funcionalidades, novos recursos, aggiunto, aggiunte, novità,
            nuove funzionalità, toegevoegd, nieuw, dodane, dodano, nowości, přidáno, tillagt, tilføjet, eklendi,
            eklenenler, ditambahkan, добавлено, добавлен, добавлена, добавлены, новое, новые возможности,
            lisätty, lagt til, hozzáadva, adăugat, đã thêm, nouvelle fonctionnalité, nuevo, novo, nuovo, новые функции,
            нововведения, додано, 추가, 추가됨, 새로운 기능, 新增, 新功能, 添加, 追加""",
        "fix": """corrigé, corrigés, corrigées, corrections, correctifs, behoben, fehlerbehebungen, korrekturen,
            fehlerkorrekturen, behobene fehler, corregido, corregidos, arreglado, arreglos, correcciones,
            corrección de errores, solucionado, corrigido, corrigidos, correções, consertado, corretto, correzioni,
            risolto, opgelost, gerepareerd, naprawione, naprawiono, poprawki, poprawione, opraveno, opravy, rättat,
            fixat, rettet, düzeltildi, düzeltmeler, diperbaiki, исправлено, исправлен, исправлена, исправлены,
            korjattu, fikset, javítva, reparat, đã sửa,
            исправления, виправлено, виправлення, 수정, 수정됨, 버그 수정, 修复, 修復, 修正""",
        "change": """modifié, modifiés, changé, changements, améliorations, geändert, änderungen, verbesserungen,
            amélioré, verbessert, mejorado, melhorado, migliorato, улучшено, muutettu, endret,
            cambiado, cambios, modificado, mejoras, alterado, alterações, mudanças, melhorias, modificato, modifiche,
            miglioramenti, gewijzigd, veranderd, wijzigingen, zmienione, zmieniono, zmiany, změněno, ändrat, ændret,
            değişti, değiştirildi, diubah, изменено, изменения, улучшения, змінено, 변경, 변경됨, 개선, 优化, 優化,
            变更, 變更, 変更""",
        "performance": "performances, leistung, rendimiento, desempenho, prestazioni, производительность, 성능, 效能",
        "docs": """dokumentation, documentación, documentação, documentazione, documentatie, dokumentacja,
            документация, документація, 문서, 文档""",
        "dependency": """dépendances, abhängigkeiten, dependencias, dependências, dipendenze, afhankelijkheden,
            zależności, зависимости, залежності, 의존성""",
    }
)

# Where words are inflected or come in another order, the start of any word tells: "Fonctionnalités supprimées".
# The first row that fits wins. No stem may begin an English word.
TRANSLATED_STEMS = (
    ("breaking", "inkompatib incompatív cassant несовместим несумісн niekompatybil"),
    ("security", "sicherheit sécurité vulnérab seguridad segurança sicurezza beveiliging уязвимост безопасност"),
    ("removal", "supprimé retiré entfernt eliminad retirad removid rimoss verwijderd usunię удалён удален видален"),
    (
        "deprecation",
        "dépréci obsolèt veraltet obsoleto obsoleta desuso deprecad descontinuad verouderd устаре застаріл",
    ),
    ("fix", "corrigé correctif behoben fehlerbeheb korrektur corregid correcci corrigid correç risolt исправлен"),
)

LABEL_KINDS = TRANSLATED_KINDS | by_name(
    {
        "breaking": """breaking, breaking change, breaking changes, breaking-change, incompatible, bc break, api-break,
            backwards incompatible, backward incompatible, backwards-incompatible, semver-major""",
        "security": "security, security fix, sec",
        "deprecation": "deprecated, deprecation, deprecations, deprecate",
        "removal": "removed, removal, remove",
        "api": "api change, api-change",
        "feature": """feat, feature, features, new, new feature, new features, add, added, enhancement, enhancements,
            enh, semver-minor""",
        "change": "change, changed, chg, improvement, improvements, improved, refactor, revert, update, updated",
        "fix": "fix, fixed, fixes, bug, bugfix, bugfixes, bug fix, bug fixes, hotfix, workaround",
        "performance": "perf, performance",
        "docs": "doc, docs, documentation, documented",
        "dependency": "deps, deps-dev, dev deps, dependency, dependencies",
        "known-issue": "known issue, known issues, known-issue, known bug, known problem, known limitation",
        "other": "chore, ci, build, test, tests, style, misc",
    }
)

# Only those that projects agree on. 🔥 is "removed" to some and "highlights" to others.
_EMOJI = {
    "breaking": "💥 :boom: :collision:",
    "security": "🔒 :lock:, 🔐 :closed_lock_with_key:, 🛡 :shield:",
    "deprecation": "🗑 :wastebasket:",
    "feature": "✨ :sparkles:, 🚀 :rocket:, 🎉 :tada:, 🆕 :new:",
    "fix": "🐛 :bug:, 🐞 :lady_beetle:, 🪲 :beetle:, 🚑 :ambulance:, 🩹 :adhesive_bandage:",
    "change": "♻ :recycle:, 💅 :nail_care:",
    "performance": "⚡ :zap:, 🐎 :racehorse:",
    "docs": "📝 :memo:, 📚 :books:, 📖 :book:",
    "dependency": "⬆ :arrow_up:, ⬇ :arrow_down:, 📌 :pushpin:",
}
_EMOJI_WITHOUT_KIND = """⚠ :warning:, 🚨 :rotating_light:, 🔥 :fire:, 🔧 :wrench:, 🔨 :hammer:, 🎨 :art:, 💄 :lipstick:,
    📦 :package:, ✅ :white_check_mark:, 🚧 :construction:, ⭐ :star:, 💡 :bulb:, ❗ :exclamation:, 🏠 :house:"""
EMOJI_KINDS = {name: kind for kind, names in _EMOJI.items() for name in names.replace(",", "").split()}


@cache
def emoji_by_short_code() -> dict[str, str]:
    """As in {":bug:": "🐛"}."""
    spellings = map(str.split, ",".join([*_EMOJI.values(), _EMOJI_WITHOUT_KIND]).split(","))
    return {code: picture for picture, *codes in spellings for code in codes}
