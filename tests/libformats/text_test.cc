#include "paddock/formats/bml/bml.h"
#include "paddock/io/compression.h"
#include "paddock/io/disk.h"
#include "paddock/io/encoding.h"
#include "paddock/io/route_file.h"
#include "paddock/io/xml.h"
#include "support/support.h"

namespace paddock::test {
namespace {

XmlElement parse(ByteView bytes) { return parse_xml(bytes, "a.xml", kKoreanCodePage); }

TEST(Cursor, AnErrorNamesTheFileOffsetAndField) {
  const Bytes bytes{9, 0, 0, 0, 1, 2};
  EXPECT_EQ(error_of([&] { Cursor("f", bytes, 0x10).count(4, "faces"); }),
            "f+0x10: faces of 9 needs at least 36 bytes, 2 remain");
  EXPECT_EQ(Cursor("f", bytes, 0, std::endian::big).u16("x"), 0x900);
}

TEST(Inflate, RefusesAWrongOrImpossibleSizeBeforeAllocating) {
  const Bytes stream = deflate_bytes(Bytes(1000, 7), Framing::zlib);
  const auto inflate = [&](std::uint64_t size) {
    Cursor in("f", stream);
    return error_of([&] { inflate_exactly(in, size, Framing::zlib); });
  };
  EXPECT_EQ(inflate(1000), "no error");
  EXPECT_THAT(inflate(999), HasSubstr("more than the stated size"));
  EXPECT_THAT(inflate(1001), HasSubstr("holds 1000 bytes"));
  EXPECT_THAT(inflate(100'000'000), HasSubstr("cannot hold"));
  EXPECT_THAT(inflate(4'000'000'000), HasSubstr("past the limit"));
}

TEST(TextXml, ReadsAlikeHoweverItWasSaved) {
  const std::string text = "\r\n <!-- x --><?xml version='1.0' encoding='utf-8'?>\r\n<a\r\n n = '도로'/>\r\n";
  const XmlElement expected{"a", "", {{"n", "도로"}}};
  Bytes big_endian = to_utf16le("\uFEFF" + text);
  for (std::size_t i = 0; i < big_endian.size(); i += 2) std::swap(big_endian[i], big_endian[i + 1]);
  for (const Bytes& saved : {to_bytes(text), to_bytes("\uFEFF" + text), to_utf16le("\uFEFF" + text), big_endian,
                             to_bytes(text + "\x1A"), to_bytes("<a n='\xB5\xB5\xB7\xCE'/>")}) {
    EXPECT_EQ(parse(saved), expected);
  }
}

TEST(TextXml, AMistakeGetsItsLine) {
  EXPECT_THAT(error_of([] { parse(text_bytes("<a>\n<b c=1/></a>")); }),
              HasSubstr("a.xml: line 2: not valid XML: an attribute"));
  EXPECT_THAT(error_of([] { parse({}); }), HasSubstr("no element"));
}

TEST(TextXml, WhatIsPrintedCanBeParsed) {
  const XmlElement odd{"1 <b", "x & y", {{"k", "\"\n\x01"}, {"k", "again"}}, {{"보기"}}};
  const XmlElement back = parse(text_bytes(print_xml(odd)));
  EXPECT_EQ(back.name, "_x0031__x0020__x003C_b");
  EXPECT_EQ(back.text, "x & y");
  ASSERT_EQ(back.attributes.size(), 2U);
  EXPECT_EQ(back.attribute("k"), "\"\n_x0001_");
  EXPECT_TRUE(back.child("보기"));
}

TEST(Bml, ReadsBytesSpeltByHand) {
  // <a k="𝄞">t<b/></a>
  const Bytes bytes{1,    0,    0,    0,    'a', 0, 1, 0, 0, 0, 't', 0, 1,   0, 0, 0, 1, 0, 0, 0, 'k', 0, 2, 0, 0, 0,
                    0x34, 0xD8, 0x1E, 0xDD, 1,   0, 0, 0, 1, 0, 0,   0, 'b', 0, 0, 0, 0, 0, 0, 0, 0,   0, 0, 0, 0, 0};
  const XmlElement expected{"a", "t", {{"k", "𝄞"}}, {{"b"}}};
  EXPECT_EQ(bml::read(bytes, "f"), expected);
  EXPECT_EQ(bml::write(expected), bytes);
  expect_every_truncation_fails(bytes, [](ByteView part) { bml::read(part, "f"); });
}

TEST(Xml, IsDecodedByItsDeclaration) {
  EXPECT_THAT(decode_xml(read_file(kOrdinaryFiles / "text/gb2312.xml"), kKoreanCodePage, "f"), HasSubstr("跑跑卡丁车"));
  EXPECT_EQ(parse(text_bytes("<?xml version='1.0' encoding='windows-1252'?><a b='\xC3\xBC'/>")).attribute("b"), "Ã¼");
  EXPECT_EQ(parse(text_bytes("<?xml version='1.0' encoding='UTF-16'?><a b='ü'/>")).attribute("b"), "ü");
}

TEST(Text, WhatCannotBeDecodedIsNamedWithTheRemedy) {
  const auto problem = [](ByteView bytes) { return error_of([&] { parse(bytes); }); };
  EXPECT_EQ(problem(text_bytes("<a n='\xFF'/>")),
            "a.xml+0x6: this is not text in CP949; save the file as UTF-8, or name its code page with --encoding");
  EXPECT_THAT(problem(text_bytes("\uFEFF<a n='\xB5\xB5'/>")), HasSubstr("+0x9: its byte order mark says UTF-8"));
  EXPECT_THAT(problem(to_utf16le("<a/>")), HasSubstr("UTF-16 without a byte order mark; save it as UTF-8"));
  EXPECT_THAT(problem(Bytes{0xFF, 0xFE, 0, 0, '<', 0, 0, 0}), HasSubstr("UTF-32"));
}

TEST(Names, ThoseThatCannotBeDecodedStayApart) {
  EXPECT_EQ(decode_name("\xB5\xB5\xFF.png", kKoreanCodePage), "도%FF.png");
  EXPECT_EQ(decode_name("a\xFE\xFD", {"UTF-8", true}), "a%FE%FD");
  EXPECT_EQ(from_utf16le(Bytes{'a', 0, 0x34, 0xD8, 0xC4, 0xB3}), "a%D834도");
  EXPECT_EQ(from_utf16le(Bytes{0x34, 0xD8, 0x1E, 0xDD, 0x34, 0xD8}), "𝄞%D834");
}

TEST(CodePages, TheLastLetterIsNotHeldBack) { EXPECT_EQ(decode_name("xe", {"windows-1258", true}), "xe"); }

TEST(RouteRows, ABrokenOneIsRefusedByItsLineAndATitleIsNot) {
  const std::string points = "1,0,2\n3,0,4\n5,0,6\n";
  const auto problem = [](const std::string& text) { return error_of([&] { read_route(text_bytes(text), "r.csv"); }); };
  for (const char* row : {"#N/A,#N/A,#N/A", "#REF!,0,#REF!", "#WERT!,#WERT!,#WERT!", "36,0,-18,5", "NaN,NaN,NaN",
                          "###,###,###", "N/A,N/A,N/A", "O,O,-18.5", "#N/A"}) {
    EXPECT_THAT(problem(fmt::format("x,y,z\n{}{}\n{}", points, row, points)), HasSubstr("r.csv: line 5")) << row;
    EXPECT_THAT(problem(fmt::format("{}\n{}", row, points)), HasSubstr("r.csv: line 1")) << row;
  }
  for (const char* top :
       {"Level 1 route\n", "2024-05-01\n", "Level 1 route,,\nX (m),Y (m),Z (m)\n", "# lap 2, by me, 2026\n"})
    EXPECT_EQ(read_route(text_bytes(top + points), "r.csv").size(), 3U) << top;
  EXPECT_EQ(read_route(text_bytes("1 0 2,5\n3 0 4\n5,5 0 6\n"), "r.csv").at(0).z, 2.5F);
  EXPECT_EQ(read_route(text_bytes(points + "x,y,z\n" + points), "r.csv").size(), 6U);
}

}  // namespace
}  // namespace paddock::test
