#include "command.h"

#include <maya/MArgList.h>
#include <maya/MArgParser.h>
#include <maya/MDoubleArray.h>
#include <maya/MIntArray.h>
#include <maya/MPxCommand.h>
#include <maya/MStringArray.h>

#include <array>
#include <utility>

#include "console.h"
#include "edit.h"
#include "loaded.h"
#include "scene.h"
#include "status.h"

namespace polloi {
namespace {

MSyntax::MArgType argumentType(const FlagRow& flag, std::size_t at) {
    if (at >= flag.takes.size()) return MSyntax::kNoArg;
    switch (flag.takes[at]) {
        case Takes::Whole: return MSyntax::kLong;
        case Takes::Number: return MSyntax::kDouble;
        case Takes::Boolean: return MSyntax::kBoolean;
        default: return MSyntax::kString;
    }
}

MSyntax syntaxOf(std::size_t slot) {
    MSyntax syntax;
    guarded([&] {
        for (FlagRow& flag : loaded->tables.commands[slot].flags) {
            const auto type = [&](std::size_t at) { return argumentType(flag, at); };
            about(flag.name.full, [&] {
                check(syntax.addFlag(flag.name.brief.c_str(), flag.name.full.c_str(), type(0),
                                     type(1), type(2), type(3), type(4), type(5)));
            });
        }
        check(syntax.setObjectType(MSyntax::kStringObjects, 0));
    });
    return syntax;
}

template <typename Value>
Value argument(const MArgParser& parser, const char* flag, unsigned at) {
    Value value{};
    check(parser.getFlagArgument(flag, at, value));
    return value;
}

std::vector<GivenFlag> givenFlags(const MArgParser& parser, CommandRow& row) {
    std::vector<GivenFlag> flags;
    for (std::size_t index = 0; index < row.flags.size(); ++index) {
        const char* name = row.flags[index].name.brief.c_str();
        if (!parser.isFlagSet(name)) continue;
        GivenFlag given{index, {}, {}};
        for (unsigned at = 0; at < row.flags[index].takes.size(); ++at) {
            switch (row.flags[index].takes[at]) {
                case Takes::Whole: given.numbers.push_back(argument<int>(parser, name, at)); break;
                case Takes::Number:
                    given.numbers.push_back(argument<double>(parser, name, at));
                    break;
                case Takes::Boolean:
                    given.numbers.push_back(argument<bool>(parser, name, at));
                    break;
                default: given.texts.push_back(toRust(argument<MString>(parser, name, at)));
            }
        }
        flags.push_back(std::move(given));
    }
    return flags;
}

Names givenObjects(const MArgParser& parser) {
    MStringArray objects;
    parser.getObjects(objects);
    Names names;
    for (unsigned at = 0; at < objects.length(); ++at) names.push_back(toRust(objects[at]));
    return names;
}

class Command final : public MPxCommand {
public:
    explicit Command(std::size_t own) : slot(own) {}

    MStatus doIt(const MArgList& arguments) override {
        MStatus status;
        const MArgParser parser(syntax(), arguments, &status);
        // The parser has already said what is wrong.
        if (status.error()) return status;
        status = guarded([&] { answer(run(parser)); });
        if (status.error()) guarded([&] { about(row().name, [&] { history.abandon(); }); });
        return status;
    }

    MStatus undoIt() override {
        return guarded([&] { about(row().name, [&] { history.undo(); }); });
    }

    MStatus redoIt() override {
        return guarded([&] { about(row().name, [&] { history.redo(); }); });
    }

    bool isUndoable() const override { return history.undoable(); }

private:
    CommandRow& row() const { return loaded->tables.commands[slot]; }

    Reply run(const MArgParser& parser) {
        std::vector<GivenFlag> flags;
        about(row().name, [&] { flags = givenFlags(parser, row()); });
        const Names objects = givenObjects(parser);
        readProject();
        MayaEdit edit(history);
        MayaConsole console;
        return loaded->session->run(slot, slice(flags), slice(objects), MayaScene(), edit, console);
    }

    static void answer(const Reply& reply) {
        MIntArray wholes;
        MDoubleArray numbers;
        MStringArray texts;
        for (const int whole : reply.wholes) wholes.append(whole);
        for (const double number : reply.numbers) numbers.append(number);
        for (const rust::String& text : reply.texts) texts.append(toMaya(text));
        clearResult();
        switch (reply.returns) {
            case Returns::Whole: return setResult(reply.wholes.at(0));
            case Returns::Text: return setResult(toMaya(reply.texts.at(0)));
            case Returns::Wholes: return setResult(wholes);
            case Returns::Numbers: return setResult(numbers);
            case Returns::Texts: return setResult(texts);
        }
    }

    std::size_t slot;
    History history;
};

template <std::size_t Slot>
void* create() {
    return new Command(Slot);
}

template <std::size_t Slot>
MSyntax syntax() {
    return syntaxOf(Slot);
}

template <std::size_t... Slots>
constexpr std::array<CommandFunctions, kSlots> functions(std::index_sequence<Slots...>) {
    return {{{create<Slots>, syntax<Slots>}...}};
}

}  // namespace

CommandFunctions commandFunctions(std::size_t slot) {
    return functions(std::make_index_sequence<kSlots>()).at(slot);
}

}  // namespace polloi
