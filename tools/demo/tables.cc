#include "demo/tables.h"

#include "demo/modelling.h"
#include "paddock/formats/bml/bml.h"
#include "paddock/formats/kap/kap.h"
#include "paddock/io/encoding.h"

namespace paddock::demo {
namespace {

Bytes as_text_xml(std::string_view body) {
  return to_utf16le(fmt::format("\uFEFF<?xml version='1.0' encoding='UTF-16'?>\n{}\n", body));
}

Bytes as_binary_xml(std::string_view text) { return bml::write(parse_xml(text_bytes(text), "a table", kUtf8Only)); }

/// From the grid, once round the main road, and a little further.
Bytes drivers_line(const Circuit& circuit) {
  constexpr std::size_t kStationsToSpare = 2;
  const Road& road = circuit.main_road();
  const std::size_t lap = road.size() - 1;
  kap::Line line;
  for (std::size_t i = lap - kStationsToSpare; i <= 2 * lap + kStationsToSpare; ++i)
    line.points.push_back(to_z_up(road[i % lap].at(0.2F) + kUp * 0.3F));
  return kap::write(line);
}

}  // namespace

std::vector<NamedBytes> track_tables(const Circuit& circuit) {
  return {
      {"track@zz.bml", as_binary_xml(R"(<trackList>
              <track id="meadow_R01" gameType="speed" laps="2" difficulty="2"/>
              <track_rvs refId="meadow_R01" laps="2"/></trackList>)")},
      {"trackLocale@kr.bml", as_binary_xml(R"(<trackList><track id="meadow_R01" name="Meadow Circuit"/></trackList>)")},
      {"trackLocale@cn.bml", as_binary_xml(R"(<trackList><track id="meadow_R01" name="草地 环形赛道"/></trackList>)")},
      {"aiPath/meadow_R01_0.kap", drivers_line(circuit)}};
}

std::vector<NamedBytes> item_tables() {
  return {{"etc_/itemTable.kml", as_text_xml(R"(<itemtable>
  <color id='1' name='red' base='255 216 50 40' high='255 255 200 60'/>
  <color id='2' name='blue' base='255 40 110 230' high='255 160 230 255'/>
  <dye id='1' name='red' base='255 216 50 40' high='255 255 200 60'/>
  <character id='1' name='pip' orgColorId='1'/>
  <kart id='1' name='comet' orgColorId='1'/>
  <kart id='2' name='cometBlue' orgColorId='2'/>
</itemtable>)")},
          {"etc_/baseStringBag.xml",
           as_text_xml("<StringBag><k n='themeMeadow'><m c='kr' v='Meadow'/><m c='cn' v='草地'/></k></StringBag>")}};
}

std::vector<NamedBytes> shop_tables() {
  return {{"zeta_/kr/shop/data/item.kml", as_text_xml(R"(<itemList>
  <item itemCatId='1' itemId='1' itemName='Pip'/>
  <item itemCatId='3' itemId='1' itemName='Comet'/>
  <item itemCatId='3' itemId='2' itemName='Blue Comet'/>
</itemList>)")}};
}

std::vector<NamedBytes> kart_parameters() {
  return {{"kart_/comet/param.xml", as_text_xml(R"(<BodyParam
  DragFactor='-0.05' ForwardAccelForce='850' BackwardAccelForce='-225' GripBrakeForce='-270' SlipBrakeForce='85'
  SteerConstraint='7.75' DriftEscapeForce='1200' CornerDrawFactor='-0.18'/>)")},
          {"kart_/cometBlue/param.xml", as_text_xml(R"(<BodyParam addModelFolder='comet' EngineSound='blue'
  DragFactor='-0.08' ForwardAccelForce='150' SteerConstraint='2.5' DriftEscapeForce='1600' CornerDrawFactor='0.07'
  UseTransformBooster='1' TransAccelFactor='1.85'/>)")}};
}

}  // namespace paddock::demo
